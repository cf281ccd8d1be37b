"""The register of models."""

import re
import secrets
import time
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec

from core.errors import Conflict, Invalid, NotFound
from core.store.database import Database
from core.store.keys import ID_LENGTH

_NAME = re.compile(r"\w[\w.-]{0,63}")
_SWEEP_KEYS = 500


class Model(msgspec.Struct, frozen=True):
    id: str
    name: str
    public: bool = False
    teachable: bool = False  # whether visitors may teach it
    blocked: tuple[str, ...] = ()
    custom_words: tuple[str, ...] = ()
    created: float = 0.0


def no_such_model(name: str) -> NotFound:
    return NotFound("There is no model named {name}. Check the name, or sign in if it is private.", name=name[:64])


class Models:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._client = database.client
        self._registry = database.keys.registry

    @staticmethod
    @lru_cache(maxsize=256)
    def decode(record: bytes) -> Model:
        return msgspec.json.decode(record, type=Model)

    def get(self, name: str) -> Model:
        return self.decode(self._record(name))

    def all(self) -> list[Model]:
        records = dict(self._client.hscan_iter(self._registry, match="model:*", count=1000))
        return sorted(map(self.decode, records.values()), key=lambda model: (model.created, model.name))

    def create(self, name: str, public: bool = False, teachable: bool = False) -> Model:
        if not _NAME.fullmatch(name):
            raise Invalid("A model's name is 1 to 64 letters, digits, dots, hyphens or underscores, with no spaces.")
        model = Model(secrets.token_hex(ID_LENGTH // 2), name, public, teachable, created=time.time())
        totals = self._database.keys.model(model.id).totals
        self._client.hset(totals, "last_id", 0)
        if not self._client.hsetnx(self._registry, f"model:{name}", msgspec.json.encode(model)):
            self._client.delete(totals)
            raise Conflict("A model named {name} exists already. Choose another name, or delete it first.", name=name)
        return model

    def update(self, model: Model, **changes: Any) -> Model:
        return self.change(model, lambda current: msgspec.structs.replace(current, **changes))

    def change(self, model: Model, edit: Callable[[Model], Model]) -> Model:
        """Applies the edit to the latest record, so that two changes at once both hold."""
        while True:
            record = self._own_record(model)
            edited = edit(self.decode(record))
            if self._swap(f"model:{model.name}", record, msgspec.json.encode(edited)):
                return edited

    def delete(self, model: Model) -> None:
        """The name is free at once. A note in the registry lets a sweep that is cut short be finished later."""
        while not self._swap(f"model:{model.name}", self._own_record(model), b"", f"deleted:{model.id}", b"1"):
            pass
        self._sweep(model.id)

    def finish_deletions(self) -> None:
        for field, _ in list(self._client.hscan_iter(self._registry, match="deleted:*", count=1000)):
            self._sweep(field.decode().removeprefix("deleted:"))

    def _sweep(self, model_id: str) -> None:
        with self._database.erasing():
            self._client.delete(self._database.keys.model(model_id).totals)  # stops writes that are under way
            for pattern in self._database.keys.patterns(model_id):
                found = self._client.scan_iter(match=pattern, count=2 * _SWEEP_KEYS)
                while keys := list(islice(found, _SWEEP_KEYS)):
                    self._client.unlink(*keys)
            self._client.hdel(self._registry, f"deleted:{model_id}")

    def _record(self, name: str) -> bytes:
        record = self._client.hget(self._registry, f"model:{name}") if _NAME.fullmatch(name) else None
        if not isinstance(record, bytes):
            raise no_such_model(name)
        return record

    def _own_record(self, model: Model) -> bytes:
        record = self._record(model.name)
        if self.decode(record).id != model.id:
            raise no_such_model(model.name)
        return record

    def _swap(self, *args: str | bytes) -> bool:
        return bool(self._database.script("swap")([self._registry], args))
