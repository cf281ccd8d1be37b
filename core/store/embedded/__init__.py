"""Runs a Redis server of our own, where XIAWEN_REDIS_URL names none."""
