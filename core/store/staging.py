"""Staged models take writes but have no name, so nobody sees them. A restore builds its models so."""

from collections.abc import Callable, Collection, Iterable

from msgspec import json

from core.store.access_keys import AccessKey, key_field
from core.store.installation import Facts
from core.store.models import Model, decode_model, deletion, model_field, new_model_id, no_such_model
from core.store.part import StorePart
from core.store.registry import Change

LEASE_SECONDS = 60


class Staging(StorePart):
    def add(self, model_id: str = "", last_id: int = 0) -> str:
        """Stages an empty model, and returns its id: the one asked for, unless that is in use or was abandoned."""
        while not (model_id and self._claim(model_id)):
            model_id = new_model_id()
        self._client.hset(self._keyspace.model(model_id).totals, "last_id", last_id)
        return model_id

    def ids(self) -> list[str]:
        return [field.removeprefix("staged:") for field in self._registry.matching("staged:*")]

    def abandon(self, model_ids: Iterable[str]) -> None:
        """Notes for deletion those that are still staged. Their writer may yet wake, so no id is used again."""
        for model_id in model_ids:
            self._registry.swap(_unstaging(model_id), deletion(model_id), (f"abandoned:{model_id}", b"", b"1"))

    def discard(self, model_id: str) -> None:
        """The same for its own writer, who will not use the id again."""
        self._registry.swap(_unstaging(model_id), deletion(model_id))

    def abandon_unattended(self) -> None:
        """Those of a process that has died: nobody holds the lease."""
        if (staged := self.ids()) and not self._client.exists(self._keyspace.restoring):
            self.abandon(staged)

    def renew_lease(self) -> None:
        self._client.set(self._keyspace.restoring, 1, ex=LEASE_SECONDS)

    def release_lease(self) -> None:
        if not self.ids():  # Otherwise another process needs it.
            self._client.delete(self._keyspace.restoring)

    def switch(
        self, models: Collection[Model], keys: Iterable[AccessKey], facts: Facts, check: Callable[[], object]
    ) -> None:
        """In one step, puts these staged models in the place of all others. `check` may raise to prevent it."""
        # Where the backup has no token or secret, the one in force stays.
        incoming = {field: value for field, value in facts._asdict().items() if value or field == "started"}
        incoming |= {model_field(model.name): json.encode(model) for model in models}
        incoming |= {key_field(key.secret): json.encode(key) for key in keys}
        while True:
            before = self._registry.snapshot()
            check()
            if lost := [model for model in models if f"staged:{model.id}" not in before]:
                raise no_such_model(lost[0].name)
            wanted = {field: b"" for field in before if field.startswith(("model:", "key:"))} | incoming
            if self._registry.swap(
                *((field, before.get(field, b""), value) for field, value in wanted.items()),
                *(deletion(decode_model(record).id) for field, record in before.items() if field.startswith("model:")),
                *(_unstaging(model.id) for model in models),
            ):
                return

    def _claim(self, model_id: str) -> bool:
        never_used = [(f"{note}:{model_id}", b"", b"") for note in ("deleted", "abandoned")]
        in_use = self._client.exists(self._keyspace.model(model_id).totals)
        return not in_use and self._registry.swap((f"staged:{model_id}", b"", b"1"), *never_used)


def _unstaging(model_id: str) -> Change:
    return f"staged:{model_id}", b"1", b""
