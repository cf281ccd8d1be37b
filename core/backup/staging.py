"""Writes a backup's models beside those in service. They have no names yet, so nobody sees them."""

import time

from msgspec.structs import replace

from core.access_keys import AccessKey
from core.backup.archive import Entry, ImportEntry, ModelEntry, PersonEntry, QueueEntry, RebuildEntry, SentencesEntry
from core.rebuilding import mark_for_rebuild
from core.store import Model, Store
from core.store.database import Command
from core.store.imports import Imports
from core.store.jobs import Job
from core.store.keys import PersonKeys
from core.store.models import new_model_id

_LEASE_SECONDS = 60
_PEOPLE_A_CALL = 32


class Staging:
    def __init__(self, store: Store, keep_ids: bool) -> None:
        self.models: dict[str, Model] = {}  # by their ids in the file
        self.access_keys: list[AccessKey] = []
        self._store = store
        self._keep_ids = keep_ids
        self._last_ids: dict[Model, int] = {}
        self._people: list[PersonEntry] = []
        self._renewed = -float(_LEASE_SECONDS)

    def add(self, entry: Entry) -> None:
        self._renew_lease()
        match entry:
            case ModelEntry():
                self._add_model(entry)
            case ImportEntry():
                self._add_import(entry)
            case QueueEntry(batch, offset, packed):
                self._write(self._model, ("HSET", self._store.keys.model(self._model.id).queue(batch), offset, packed))
            case SentencesEntry(first_id, records):
                self._set_last_id(self._model, first_id - 1)
                list(self._store.sentences.append(self._model, records))
            case RebuildEntry():
                mark_for_rebuild(self._store, self._model)
            case PersonEntry():
                self._people.append(entry)
                if len(self._people) == _PEOPLE_A_CALL:
                    self._write_people()

    def finish(self) -> None:
        self._write_people()
        for model, last_id in self._last_ids.items():
            self._set_last_id(model, last_id)  # so that no forgotten sentence's id is given out again

    def _add_model(self, entry: ModelEntry) -> None:
        model_id = entry.model.id if self._keep_ids else new_model_id()
        while not self._store.models.stage(model_id):
            model_id = new_model_id()
        self._model = self.models[entry.model.id] = replace(entry.model, id=model_id)
        self._last_ids[self._model] = entry.last_id
        self.access_keys += [replace(key, model_id=model_id) for key in entry.access_keys]

    def _add_import(self, entry: ImportEntry) -> None:
        job = Imports(self._store).put(self._model, entry.record, entry.record.token)
        if entry.last_id is not None:
            job.write(("HSET", job.key, "0", entry.first_id, "last_id", entry.last_id))

    def _write_people(self) -> None:
        writes = self._store.client.pipeline(transaction=False)
        for entry in self._people:
            keys = PersonKeys(self._store.keys.prefix, entry.person, self.models[entry.model_id].id)
            for key, text in ((keys.history, entry.history), (keys.hidden, entry.hidden)):
                writes.set(key, text) if text else writes.delete(key)
            writes.delete(keys.messages)  # A scan may have found the person twice.
            if entry.messages:
                writes.rpush(keys.messages, *entry.messages)
        writes.execute()
        self._people = []

    def _set_last_id(self, model: Model, last_id: int) -> None:
        self._write(model, ("HSET", self._store.keys.model(model.id).totals, "last_id", last_id))

    def _write(self, model: Model, command: Command) -> None:
        """As a job, which is refused once the model has been swept."""
        Job(self._store, model, "restore").write(command)

    def _renew_lease(self) -> None:
        if time.monotonic() - self._renewed > _LEASE_SECONDS / 10:
            self._store.client.set(self._store.keys.restoring, 1, ex=_LEASE_SECONDS)
            self._renewed = time.monotonic()
