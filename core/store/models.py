"""The register of models."""

import re
import secrets
import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from typing import Any, Literal

import msgspec

from core.errors import Conflict, Invalid, NotFound
from core.store.database import Database
from core.store.keys import ID_LENGTH

_NAME = re.compile(r"\w[\w.-]{0,63}")
_SWEEP_KEYS = 500

Change = tuple[str, bytes, bytes]
"""A field of the registry, its old value and its new one. An empty value stands for none."""


class Model(msgspec.Struct, frozen=True):
    id: str
    name: str
    public: bool = False
    teachable: bool = False  # whether visitors may teach it
    blocked: tuple[str, ...] = ()
    custom_words: tuple[str, ...] = ()
    created: float = 0.0


def new_model_id() -> str:
    return secrets.token_hex(ID_LENGTH // 2)


def deletion(model_id: str) -> Change:
    return f"deleted:{model_id}", b"", b"1"


def unstaging(model_id: str) -> Change:
    return f"staged:{model_id}", b"1", b""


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
        model = Model(new_model_id(), name, public, teachable, created=time.time())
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
            if self.swap((f"model:{model.name}", record, msgspec.json.encode(edited))):
                return edited

    def delete(self, model: Model) -> None:
        """The name is free at once. A note in the registry lets a sweep that is cut short be finished later."""
        while not self.swap((f"model:{model.name}", self._own_record(model), b""), deletion(model.id)):
            pass
        self._sweep(model.id)

    def finish_deletions(self) -> None:
        """Sweeps what a deletion left when it was cut short, and what a restore that died had written."""
        if (staged := self.noted("staged")) and not self._client.exists(self._database.keys.restoring):
            self.abandon(staged)
        for model_id in self.noted("deleted"):
            self._sweep(model_id)

    def stage(self, model_id: str) -> bool:
        """Lets a model take writes before it has a name, unless the id is in use or was ever abandoned."""
        totals = self._database.keys.model(model_id).totals
        unused = [(f"{note}:{model_id}", b"", b"") for note in ("deleted", "abandoned")]
        if self._client.exists(totals) or not self.swap((f"staged:{model_id}", b"", b"1"), *unused):
            return False
        self._client.hset(totals, "last_id", 0)
        return True

    def abandon(self, model_ids: Iterable[str]) -> None:
        """Notes for deletion those that are still only staged. Their writer may wake, so the ids are spent."""
        for model_id in model_ids:
            self.swap(unstaging(model_id), deletion(model_id), (f"abandoned:{model_id}", b"", b"1"))

    def noted(self, kind: Literal["staged", "deleted"]) -> set[str]:
        fields = self._client.hscan_iter(self._registry, match=f"{kind}:*", count=1000)
        return {field.decode().partition(":")[2] for field, _ in fields}

    def swap(self, *changes: Change) -> bool:
        """Makes all the changes to the registry, or none if a field no longer has its old value."""
        return bool(self._database.script("swap")([self._registry], [word for change in changes for word in change]))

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
