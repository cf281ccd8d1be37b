"""Compares one model's derived keys with its sentences, while others may write to it.

A first look, which takes no care over timing, only names suspects. Those are read again in one step with the model's
revision. A suspect is a fault only if the sentences were read at that same revision, and it is mended only if the
revision still stands.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any

from redis import ResponseError

from core.checking.mirror import Mirror, Moment, is_wrong_type
from core.errors import Conflict
from core.store import Model, Store
from core.store.database import Command
from core.store.models import no_such_model

PATIENCE_SECONDS = 30.0
_KEYS_A_READ = 32
_MEMBERS_A_CALL = 500
_STRAY = "stray keys"

Suspect = tuple[str, bytes]  # a key, and a field or member
Value = int | float | bytes | None


class Busy(Conflict):
    """The model never stood still for long enough to be judged."""


@dataclass
class Findings:
    faults: Counter[str] = field(default_factory=Counter)  # how many of each kind
    unreadable: list[bytes] = field(default_factory=list)  # what is left of damaged sentences


class Audit:
    def __init__(self, store: Store, model: Model, found: set[str], repair: bool) -> None:
        """`found` holds the model's keys, as a scan gave them."""
        self.findings = Findings()
        self._store, self._model, self._repair = store, model, repair
        self._keys = keys = store.keys.model(model.id)
        pages = {key: key.removeprefix(keys.sentences) for key in found if key.startswith(keys.sentences)}
        pages = {key: page for key, page in pages.items() if page.isascii() and page.isdigit()}
        sources = keys.ledger(""), keys.lease(""), keys.queue("")
        self._found = {
            key for key in found if key not in pages and key != keys.imports() and not key.startswith(sources)
        }
        self._mirror = Mirror(store, model, map(int, pages.values()))
        self._expected = self._mirror.expected
        self._disturbed = False

    def size(self) -> int:
        """How many sentences the model says that it has; none if it cannot say."""
        with suppress(ResponseError, ValueError):
            return self._store.counts.totals(self._model).sentences
        return 0

    def run(self, report: Callable[[int], object] = lambda _: None) -> Findings:
        if self._store.client.type(self._keys.totals) not in (b"hash", b"none"):
            self._stray(self._keys.totals)
            if not self._repair:
                return self.findings
        self._mirror.synchronise(report)
        self._check_sentences()
        strays = {key for key in self._found if self._expected.locate(key) is None}
        for key in strays:
            self._stray(key)
        self._found -= strays
        # What was taught on top of a fault may have spread it, to keys that had been passed already.
        while self._compare() and self._repair and self._disturbed:
            self._disturbed = False
        self._check_registered()
        return self.findings

    def _check_sentences(self) -> None:
        for key in self._mirror.not_hashes:
            self._stray(key)
        for (key, id), remains in self._mirror.unreadable.items():
            self.findings.faults["unreadable sentences"] += 1
            self.findings.unreadable.append(remains)
            if self._repair:
                self._store.together(key, [("HDEL", key, id)], only_if=(id, remains))

    def _stray(self, key: str) -> None:
        self.findings.faults[_STRAY] += 1
        if self._repair:
            with self._store.erasing():
                self._store.client.unlink(_raw(key))

    def _compare(self) -> int:
        """Returns the number of faults."""
        before, suspects = self.findings.faults.total(), self._suspects()
        self._settle([(self._keys.totals, b"last_id")])  # first: without it, teaching would overwrite sentences
        while batch := list(islice(suspects, _MEMBERS_A_CALL)):
            self._settle(batch)
        return self.findings.faults.total() - before

    def _suspects(self) -> Iterator[Suspect]:
        keys = list(self._expected.keys())
        keys[:0] = self._found.difference(keys)
        for start in range(0, len(keys), _KEYS_A_READ):
            some, reads = keys[start : start + _KEYS_A_READ], self._store.client.pipeline(transaction=False)
            hashes = [self._expected.kind(key).is_hash for key in some]
            for key, is_hash in zip(some, hashes, strict=True):
                self._scan(reads, key, is_hash, 0)
            for key, is_hash, reply in zip(some, hashes, reads.execute(raise_on_error=False), strict=True):
                if is_wrong_type(reply):
                    self._stray(key)
                    if not self._repair:
                        continue
                    reply = 0, {}
                stored, expected = self._whole(key, is_hash, *reply), self._expected.table(key)
                if key == self._keys.totals:
                    stored = {name: n for name, n in stored.items() if name not in (b"revision", b"last_id") and n}
                if stored != expected:
                    yield from ((key, name) for name in stored | expected if stored.get(name) != expected.get(name))

    def _whole(self, key: str, is_hash: bool, cursor: int, first: Any) -> dict[bytes, Any]:
        stored = dict(first)
        while cursor:
            cursor, more = self._scan(self._store.client, key, is_hash, cursor)
            stored.update(more)
        return {name: _number(value) for name, value in stored.items()} if is_hash else stored

    @staticmethod
    def _scan(client: Any, key: str, is_hash: bool, cursor: int) -> Any:
        return (client.hscan if is_hash else client.zscan)(_raw(key), cursor, count=_MEMBERS_A_CALL)

    def _settle(self, suspects: list[Suspect]) -> None:
        """Clears each suspect, or finds it at fault."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            moment, stored = self._probe(suspects)
            if moment.revision != self._mirror.revision:
                self._disturbed = True
                self._mirror.follow(moment.last_id)
            wrong = {each: due for each, value in stored.items() if value != (due := self._due(each, moment))}
            if not wrong:
                return
            self._check_registered()
            if moment.revision == self._mirror.revision and (not self._repair or self._mend(wrong, moment)):
                self.findings.faults.update(self._expected.kind(key).label for key, _ in wrong)
                return
            if time.monotonic() > deadline:
                raise Busy(
                    "{model} kept changing, so its counts could not be judged. Check it again when it is quieter.",
                    model=self._model.name,
                )
            suspects = list(wrong)
            self._mirror.synchronise()

    def _probe(self, suspects: list[Suspect]) -> tuple[Moment, dict[Suspect, Value]]:
        groups = [(key, [name for _, name in each]) for key, each in groupby(suspects, key=lambda each: each[0])]
        reads: list[Command] = [("HMGET", self._keys.totals, "revision", "last_id")]
        reads += [("HMGET" if self._is_hash(key) else "ZMSCORE", _raw(key), *names) for key, names in groups]
        moment, *replies = self._store.together(self._keys.totals, reads)
        stored: dict[Suspect, Value] = {}
        for (key, names), values in zip(groups, replies, strict=True):
            parse = _number if self._is_hash(key) else float
            for name, value in zip(names, values, strict=True):
                is_nothing = value is None or (key == self._keys.totals and value == b"0" and name != b"last_id")
                stored[key, name] = None if is_nothing else parse(value)
        return Moment.parse(moment), stored

    def _due(self, suspect: Suspect, moment: Moment) -> int | None:
        if suspect == (self._keys.totals, b"last_id"):
            return max(moment.last_id, self._mirror.highest_id)
        return self._expected.table(suspect[0]).get(suspect[1])

    def _mend(self, wrong: dict[Suspect, int | None], moment: Moment) -> bool:
        revision = b"%d" % (int(moment.revision) + 1 if moment.revision.isdigit() else 1)
        writes: list[Command] = []
        for (key, name), due in wrong.items():
            if self._is_hash(key):
                writes.append(("HDEL", _raw(key), name) if due is None else ("HSET", _raw(key), name, due))
            else:
                writes.append(("ZREM", _raw(key), name) if due is None else ("ZADD", _raw(key), due, name))
        writes.append(("HSET", self._keys.totals, "revision", revision))
        with self._store.erasing():
            if self._store.together(self._keys.totals, writes, only_if=("revision", moment.revision)) is None:
                return False
        self._mirror.revision = revision
        return True

    def _is_hash(self, key: str) -> bool:
        return self._expected.kind(key).is_hash

    def _check_registered(self) -> None:
        """A deletion leaves the register first, and only then takes the keys apart."""
        if self._store.models.get(self._model.name).id != self._model.id:
            raise no_such_model(self._model.name)


def _raw(key: str) -> bytes:
    return key.encode(errors="surrogateescape")


def _number(value: bytes) -> int | bytes:
    """As Redis would count with it."""
    return int(value) if value.isdigit() and b"%d" % int(value) == value else value
