"""The store as its callers see it: one object, with a part for each kind of thing that is kept."""

from contextlib import suppress
from typing import Self

from core.settings import Settings
from core.store.access_keys import AccessKeys
from core.store.connection import Client, connect
from core.store.counters import Counters
from core.store.counts import Counts
from core.store.credentials import StoredCredentials
from core.store.database import Database
from core.store.evidence import EvidenceReader
from core.store.failures import REDIS_ERRORS
from core.store.imports import Imports
from core.store.installation import Installation
from core.store.messages import Messages
from core.store.models import Model, Models
from core.store.receipts import Receipts
from core.store.replies import Replies
from core.store.sentences import Sentences
from core.store.staging import Staging

__all__ = ["Model", "Store"]


class Store(Database):
    def __init__(self, client: Client, prefix: str) -> None:
        super().__init__(client, prefix)
        self.installation = Installation(self)
        self.credentials = StoredCredentials(self)
        self.access_keys = AccessKeys(self)
        self.models = Models(self)
        self.staging = Staging(self)
        self.imports = Imports(self)
        self.sentences = Sentences(self)
        self.messages = Messages(self)
        self.counts = Counts(self)
        self.evidence = EvidenceReader(self)
        self.replies = Replies(self)
        self.counters = Counters(self)
        self.receipts = Receipts(self)

    @classmethod
    def open(cls, settings: Settings) -> Self:
        store = cls(connect(settings), settings.key_prefix)
        with suppress(*REDIS_ERRORS):  # A Redis that takes no writes can still be read, and backed up.
            store.staging.abandon_unattended()
            store.models.finish_deletions()
        return store

    def forget_person(self, person: str) -> None:
        """Erases their messages, their hidden suggestions and the sentences they taught, in every model."""
        for model in self.models.all():
            self.messages.erase(model, person)
            self.sentences.forget_author(model, person)
