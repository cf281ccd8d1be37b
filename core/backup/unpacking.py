"""Writes a backup's models beside those in service. They are staged, so nobody sees them yet."""

import time

from msgspec.structs import replace

from core.backup.archive import Entry, ImportEntry, ModelEntry, QueueEntry, RebuildEntry, SentencesEntry
from core.models.rebuilding import mark_for_rebuild
from core.store import Model, Store
from core.store.access_keys import AccessKey
from core.store.messages import PersonRecord
from core.store.staging import LEASE_SECONDS

_PEOPLE_A_CALL = 32


class Unpacker:
    def __init__(self, store: Store, keep_ids: bool) -> None:
        self.models: dict[str, Model] = {}  # by their ids in the file
        self.access_keys: list[AccessKey] = []
        self._store = store
        self._keep_ids = keep_ids
        self._people: list[PersonRecord] = []
        self._renewed = -float(LEASE_SECONDS)

    def add(self, entry: Entry) -> None:
        store = self._store
        if time.monotonic() - self._renewed > LEASE_SECONDS / 10:
            store.staging.renew_lease()
            self._renewed = time.monotonic()
        match entry:
            case ModelEntry(model, last_id, access_keys):
                # With its last id, so that no forgotten sentence's id is given out again.
                model_id = store.staging.add(model.id if self._keep_ids else "", last_id)
                self._model = self.models[model.id] = replace(model, id=model_id)
                self.access_keys += [replace(key, model_id=model_id) for key in access_keys]
            case ImportEntry(record, first_id, last_id):
                record = replace(record, first_id=first_id, last_id=last_id)
                self._import = record, store.imports.put(self._model, record, record.token)
            case QueueEntry(_, offset, packed):
                store.imports.enqueue(self._model, *self._import, [(offset, packed)])
            case SentencesEntry(first_id, records):
                store.sentences.put(self._model, enumerate(records, first_id))
            case RebuildEntry():
                mark_for_rebuild(store, self._model)
            case PersonRecord():
                self._people.append(replace(entry, model_id=self.models[entry.model_id].id))
                if len(self._people) == _PEOPLE_A_CALL:
                    self.flush()

    def flush(self) -> None:
        self._store.messages.put(self._people)
        self._people = []
