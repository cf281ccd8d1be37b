"""The models, by name."""

import re
import secrets
import time
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec

from core.errors import Conflict, Invalid, NotFound
from core.store.access_keys import AccessKeys, key_field
from core.store.erasure import erasing
from core.store.keys import ID_LENGTH
from core.store.part import StorePart
from core.store.registry import Change

_NAME = re.compile(r"\w[\w.-]{0,63}")
_SWEEP_KEYS = 500
# Agreement is seen in a sample of 24 runs, so a much higher number could never be met.
LEAST_AGREEMENT, MOST_AGREEMENT = 2, 10


class Model(msgspec.Struct, frozen=True):
    id: str
    name: str
    public: bool = False
    teachable: bool = False  # whether visitors may teach it
    blocked: tuple[str, ...] = ()
    custom_words: tuple[str, ...] = ()
    created: float = 0.0
    agreement: int = LEAST_AGREEMENT  # how many conversations must agree on guarded text

    def unguarded(self) -> "Model":
        """The model with nothing held back, for the owner to study. Never store it."""
        return msgspec.structs.replace(self, agreement=0)


def new_model_id() -> str:
    return secrets.token_hex(ID_LENGTH // 2)


@lru_cache(maxsize=256)
def decode_model(record: bytes) -> Model:
    return msgspec.json.decode(record, type=Model)


def model_field(name: str) -> str:
    return f"model:{name}"


def deletion(model_id: str) -> Change:
    """Notes that a model's keys are to be deleted, so that another process can finish if this one dies."""
    return f"deleted:{model_id}", b"", b"1"


def no_such_model(name: str) -> NotFound:
    return NotFound("There is no model named {name}. Check the name, or sign in if it is private.", name=name[:64])


class Models(StorePart):
    def get(self, name: str) -> Model:
        return decode_model(self._record(name))

    def all(self) -> list[Model]:
        records = self._registry.matching("model:*")
        return sorted(map(decode_model, records.values()), key=lambda model: (model.created, model.name))

    def create(self, name: str, public: bool = False, teachable: bool = False) -> Model:
        if not _NAME.fullmatch(name):
            raise Invalid("A model's name is 1 to 64 letters, digits, dots, hyphens or underscores, with no spaces.")
        model = Model(new_model_id(), name, public, teachable, created=time.time())
        totals = self._keyspace.model(model.id).totals
        self._client.hset(totals, "last_id", 0)
        if not self._registry.add(model_field(name), msgspec.json.encode(model)):
            self._client.delete(totals)
            raise Conflict("A model named {name} exists already. Choose another name, or delete it first.", name=name)
        return model

    def update(self, model: Model, **changes: Any) -> Model:
        if not LEAST_AGREEMENT <= changes.get("agreement", LEAST_AGREEMENT) <= MOST_AGREEMENT:
            raise Invalid(
                "The number of conversations that must agree is {least} to {most}. Choose one of those.",
                least=LEAST_AGREEMENT,
                most=MOST_AGREEMENT,
            )
        return self.change(model, lambda current: msgspec.structs.replace(current, **changes))

    def change(self, model: Model, edit: Callable[[Model], Model]) -> Model:
        """Applies the edit to the latest record, so that two changes at once both hold."""
        while True:
            record = self._own_record(model)
            edited = edit(decode_model(record))
            if self._registry.swap((model_field(model.name), record, msgspec.json.encode(edited))):
                return edited

    def delete(self, model: Model) -> None:
        """With its access keys, its sentences and everybody's messages in it. The name is free at once."""
        while not self._registry.swap((model_field(model.name), self._own_record(model), b""), deletion(model.id)):
            pass
        self._sweep(model.id)

    def finish_deletions(self) -> None:
        """Those that were cut short, or only noted."""
        for field in self._registry.matching("deleted:*"):
            self._sweep(field.removeprefix("deleted:"))

    def latest(self, model: Model) -> Model:
        """Its settings as they are now. Raises if it was deleted, even if another model has taken its name."""
        return decode_model(self._own_record(model))

    def _sweep(self, model_id: str) -> None:
        with erasing(self._database):
            self._registry.remove(*(key_field(key.secret) for key in AccessKeys(self._database).of(model_id)))
            self._client.delete(self._keyspace.model(model_id).totals)  # stops writes that are under way
            for pattern in self._keyspace.patterns(model_id):
                found = self._database.scan(pattern)
                while keys := list(islice(found, _SWEEP_KEYS)):
                    self._client.unlink(*keys)
            self._registry.remove(f"deleted:{model_id}")

    def _record(self, name: str) -> bytes:
        record = self._registry.get(model_field(name))[0] if _NAME.fullmatch(name) else None
        if not isinstance(record, bytes):
            raise no_such_model(name)
        return record

    def _own_record(self, model: Model) -> bytes:
        record = self._record(model.name)
        if decode_model(record).id != model.id:
            raise no_such_model(model.name)
        return record
