"""Reaching Redis, and running a server of our own where none is given."""
