"""Reads the keys that a model derives from its sentences, however damaged they are."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from redis import ResponseError

from core.store import Model, Store
from core.store.database import Command

MEMBERS_A_CALL = 500
_NOT_DERIVED = b"revision", b"reply_revision", b"last_id"  # These totals depend on the order of writes.

Entry = tuple[str, bytes]
"""A key, by what follows the model's id in its name, and one of its fields or members."""
Value = bytes | float | None


class KeyKind(NamedTuple):
    label: str
    is_hash: bool = False  # otherwise a sorted set


# By their names in ModelKeys.
KINDS = {
    "totals": KeyKind("totals", is_hash=True),
    "words": KeyKind("word counts"),
    "alphabet": KeyKind("the word index"),
    "ends": KeyKind("sentence ends", is_hash=True),
    "followers": KeyKind("pair counts", is_hash=True),
    "ranked": KeyKind("ranked followers"),
    "initials": KeyKind("completion counts"),
    "spellings": KeyKind("spellings"),
    "runs": KeyKind("runs of words"),
    "authors": KeyKind("the author index"),
    "conversations": KeyKind("the conversation index"),
    "cues": KeyKind("the reply index"),
    "provenance": KeyKind("the guard's counts", is_hash=True),
    "voices": KeyKind("conversations' own counts", is_hash=True),
}


class Version(NamedTuple):
    """A model's place in its history. Every write moves the revision on."""

    revision: bytes
    last_id: int


class DerivedKeys:
    def __init__(self, store: Store, model: Model) -> None:
        self._store = store
        self.keys = store.keyspace.model(model.id)
        self._kinds = {getattr(self.keys, name).removeprefix(self.keys.base): kind for name, kind in KINDS.items()}

    def kind(self, name: str) -> KeyKind | None:
        family, colon, _ = name.partition(":")
        return self._kinds.get(family + colon)

    def is_hash(self, name: str) -> bool:
        return bool((kind := self.kind(name)) and kind.is_hash)

    def key(self, name: str) -> bytes:
        return (self.keys.base + name).encode(errors="surrogateescape")

    def names(self) -> Iterator[str]:
        keys = self._store.scan(self.keys.base + "*")
        return filter(self.kind, (key.decode().removeprefix(self.keys.base) for key in keys))

    def contents(self, names: list[str]) -> Iterator[dict[bytes, Any] | None]:
        """Each key's entries, read with no care for writes meanwhile. None for a key of the wrong type."""
        reads = self._store.client.pipeline(transaction=False)
        for name in names:
            self._scan(reads, name, 0)
        for name, reply in zip(names, reads.execute(raise_on_error=False), strict=True):
            yield None if is_wrong_type(reply) else self._to_the_end(name, *reply)

    def read(self, entries: Iterable[Entry] = ()) -> tuple[Version, dict[Entry, Value]]:
        """The entries' values, and the version of the model that had them."""
        groups = [(name, [member for _, member in each]) for name, each in groupby(entries, lambda entry: entry[0])]
        reads: list[Command] = [("HMGET", self.keys.totals, "revision", "last_id")]
        reads += [("HMGET" if self.is_hash(name) else "ZMSCORE", self.key(name), *members) for name, members in groups]
        (revision, last_id), *replies = self._store.together(reads)
        values: dict[Entry, Value] = {}
        for (name, members), reply in zip(groups, replies, strict=True):
            parse = bytes if self.is_hash(name) else float
            for member, value in zip(members, reply, strict=True):
                is_nothing = value is None or (name == "totals" and value == b"0" and member != b"last_id")
                values[name, member] = None if is_nothing else parse(value)
        return Version(revision or b"", int(last_id) if last_id and last_id.isdigit() else 0), values

    def _scan(self, client: Any, name: str, cursor: int) -> Any:
        return (client.hscan if self.is_hash(name) else client.zscan)(self.key(name), cursor, count=MEMBERS_A_CALL)

    def _to_the_end(self, name: str, cursor: int, first: Any) -> dict[bytes, Any]:
        entries = dict(first)
        while cursor:
            cursor, more = self._scan(self._store.client, name, cursor)
            entries.update(more)
        if name == "totals":
            return {field: count for field, count in entries.items() if field not in _NOT_DERIVED}
        return entries


def is_wrong_type(reply: object) -> bool:
    """Of a reply in a pipeline. Any other error is raised."""
    if isinstance(reply, Exception) and not (isinstance(reply, ResponseError) and "WRONGTYPE" in str(reply)):
        raise reply
    return isinstance(reply, Exception)
