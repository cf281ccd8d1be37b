"""Everything that Xiawen keeps in Redis. docs/storage.md describes the layout."""

import secrets
from contextlib import suppress
from typing import Self

from core.errors import Conflict
from core.server.connection import REDIS_ERRORS, Client, connect
from core.settings import Settings
from core.store.counts import Counts
from core.store.database import Database
from core.store.evidence import EvidenceReader
from core.store.messages import Messages
from core.store.models import Model, Models
from core.store.sentences import Sentences

__all__ = ["FORMAT_VERSION", "Model", "Store"]

FORMAT_VERSION = 1


class Store(Database):
    def __init__(self, client: Client, prefix: str) -> None:
        super().__init__(client, prefix)
        self._check_format()
        self.models = Models(self)
        self.sentences = Sentences(self)
        self.messages = Messages(self)
        self.counts = Counts(self)
        self.evidence = EvidenceReader(self, self.counts)

    @classmethod
    def open(cls, settings: Settings) -> Self:
        store = cls(connect(settings), settings.key_prefix)
        with suppress(*REDIS_ERRORS):  # A Redis that takes no writes can still be read, and backed up.
            store.models.finish_deletions()
        return store

    def delete_model(self, model: Model) -> None:
        self.models.delete(model)

    def forget_person(self, person: str) -> None:
        """Erases their messages, their hidden suggestions and the sentences they taught, in every model."""
        for model in self.models.all():
            self.messages.erase(model, person)
            self.sentences.forget_author(model, person)

    def _check_format(self) -> None:
        stored = self.client.hget(self.keys.registry, "format")
        if stored is None:
            self.client.hsetnx(self.keys.registry, "installation", secrets.token_hex(8))
            self.client.hsetnx(self.keys.registry, "format", str(FORMAT_VERSION))
        elif int(stored) > FORMAT_VERSION:
            raise Conflict(
                "This data is in format {found}, and this Xiawen reads up to {known}. Upgrade Xiawen. "
                "The data has not been touched.",
                found=int(stored),
                known=FORMAT_VERSION,
            )
