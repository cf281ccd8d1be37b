"""The registry: one hash that lists the models, and holds what belongs to none of them."""

from typing import Any

from core.store.database import Command, Condition, Database

Change = tuple[str, bytes, bytes]
"""A field, its old value and its new one. An empty value stands for none."""


class Registry:
    def __init__(self, database: Database) -> None:
        self._database, self._client = database, database.client
        self.key = database.keyspace.registry

    def get(self, *fields: str) -> list[Any]:
        return self._database.ask("HMGET", self.key, *fields)  # type: ignore[no-any-return]

    def matching(self, pattern: str) -> dict[str, bytes]:
        return {field.decode(): value for field, value in self._client.hscan_iter(self.key, pattern, count=1000)}

    def snapshot(self) -> dict[str, bytes]:
        """Every field, as of one moment."""
        fields: Any = self._client.hgetall(self.key)
        return {field.decode(): value for field, value in fields.items()}

    def set(self, field: str, value: str | bytes) -> None:
        self._client.hset(self.key, field, value)

    def add(self, field: str, value: str | bytes) -> bool:
        """Sets the field, unless it has a value."""
        return bool(self._client.hsetnx(self.key, field, value))

    def remove(self, *fields: str) -> bool:
        return bool(fields and self._client.hdel(self.key, *fields))

    def swap(self, *changes: Change) -> bool:
        """Makes all the changes, or none if a field no longer has its old value."""
        writes: list[Command] = [("HDEL", self.key, field) for field, _, _ in changes]
        writes += [("HSET", self.key, field, new) for field, _, new in changes if new]
        unchanged: list[Condition] = [(("HGET", self.key, field), old) for field, old, _ in changes]
        return self._database.together(writes, unchanged) is not None
