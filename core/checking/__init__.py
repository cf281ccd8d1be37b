"""Verifies that every count is what the sentences give, and mends those that are not. The model stays in service."""
