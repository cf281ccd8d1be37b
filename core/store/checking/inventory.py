"""Sorts the keys in Redis by their model, and finds those that no model owns."""

from collections import defaultdict
from typing import NamedTuple

from msgspec import json

from core.store import Model, Store
from core.store.keys import PersonKeys
from core.store.models import decode_model, deletion, model_field
from core.store.registry import Registry


class Orphan(NamedTuple):
    """Keys under an id that is not in the registry."""

    model_id: str
    has_sentences: bool  # If not, they are the remains of a deletion.

    @property
    def name(self) -> str:
        return f"recovered-{self.model_id}"


class Inventory:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.keys: dict[str, set[str]] = defaultdict(set)  # by model id
        self._personal: dict[str, str] = {}  # one key for each model id
        for name in store.scan(f"{store.keyspace.prefix}:{{*"):
            key = name.decode(errors="surrogateescape")
            match store.keyspace.owners(key):
                case model_id, "":
                    self.keys[model_id].add(key)
                case model_id, person if not key.startswith(PersonKeys(store.keyspace.prefix, person, model_id).once):
                    self._personal[model_id] = key

    def orphans(self) -> list[Orphan]:
        """The registry is read after the scan, so a model made meanwhile is in it, and one deleted has no keys left."""
        registry = Registry(self._store).snapshot()
        known = {decode_model(record).id for field, record in registry.items() if field.startswith("model:")}
        known |= {field.partition(":")[2] for field in registry if field.startswith(("staged:", "deleted:"))}
        orphans = []
        for model_id in sorted((self.keys.keys() | self._personal.keys()) - known):
            keys = self._store.keyspace.model(model_id)
            found = self.keys.get(model_id, set()) - {keys.totals}  # A model has its totals just before its name.
            pages = [key for key in found if key.startswith(keys.sentences)]
            witness = next(iter(pages or found), None) or self._personal.get(model_id)
            if witness and self._store.client.exists(witness.encode(errors="surrogateescape")):
                orphans.append(Orphan(model_id, bool(pages)))
        return orphans


def settle(store: Store, orphan: Orphan) -> None:
    """Sentences are never thrown away: they come back as a private model."""
    if orphan.has_sentences:
        Registry(store).swap((model_field(orphan.name), b"", json.encode(Model(orphan.model_id, orphan.name))))
    else:
        Registry(store).swap(deletion(orphan.model_id))
        store.models.finish_deletions()
