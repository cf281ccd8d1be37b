"""What the store's parts are built on."""

from core.store.database import Database
from core.store.registry import Registry


class StorePart:
    def __init__(self, database: Database) -> None:
        self._database, self._client, self._keyspace = database, database.client, database.keyspace
        self._registry = Registry(database)
