"""Teaches a model's sentences to a copy, compares the counts of the two, and mends the model's. It stays in service."""
