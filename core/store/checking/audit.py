"""Compares one model's counts with its mirror's, while others may write to it.

A first pass lists suspects: entries that differ, perhaps only because of a write. Each is read again with the model's
revision. It is a fault only if the mirror was made at that revision, and is mended only if no write has come since.
"""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from redis import ResponseError

from core.errors import Conflict
from core.store import Model, Store
from core.store.checking.derived import MEMBERS_A_CALL, DerivedKeys, Entry, Version
from core.store.checking.mirror import Mirror, Report
from core.store.database import Command
from core.store.erasure import erasing
from core.store.scratch import scratch_model

PATIENCE_SECONDS = 30.0
_KEYS_A_READ = 32
_LAST_ID = "totals", b"last_id"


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
        self._live = DerivedKeys(store, model)
        keys = self._live.keys
        pages = {key: key.removeprefix(keys.sentences) for key in found if key.startswith(keys.sentences)}
        self._pages = {key: int(page) for key, page in pages.items() if page.isascii() and page.isdigit()}
        of_jobs = keys.ledger, keys.lease, keys.queue
        others = found - self._pages.keys() - {keys.imports}
        self._names = {key.removeprefix(keys.base) for key in others if not key.startswith(of_jobs)}
        self._disturbed = False

    def size(self) -> int:
        """How many sentences the model says that it has; none if it cannot say."""
        with suppress(ResponseError, ValueError):
            return self._store.counts.totals(self._model).sentences
        return 0

    def run(self, report: Report = lambda _: None) -> Findings:
        if self._store.client.type(self._live.keys.totals) not in (b"hash", b"none"):
            self._stray(self._live.keys.totals)
            if not self._repair:
                return self.findings
        with scratch_model(self._store) as scratch:
            self._mirror = Mirror(self._store, self._model, scratch, self._pages.values())
            self._mirror.synchronise(report)
            self._check_sentences()
            for name in [name for name in self._names if not self._live.kind(name)]:
                self._stray(self._live.key(name))
                self._names.remove(name)
            # What was taught on top of a fault may have spread it, to keys that had been passed already.
            while self._compare() and self._repair and self._disturbed:
                self._disturbed = False
        self._store.models.latest(self._model)  # raises if it was deleted, which would explain any fault
        return self.findings

    def _check_sentences(self) -> None:
        for key in self._mirror.not_hashes:
            self._stray(key)
        for (key, id), remains in self._mirror.unreadable.items():
            self.findings.faults["unreadable sentences"] += 1
            self.findings.unreadable.append(remains)
            if self._repair:
                self._store.together([("HDEL", key, id)], only_if=[(("HGET", key, id), remains)])

    def _stray(self, key: str | bytes) -> None:
        self.findings.faults["stray keys"] += 1
        if self._repair:
            with erasing(self._store):
                self._store.client.unlink(key)

    def _compare(self) -> int:
        """Returns the number of faults."""
        before, suspects = self.findings.faults.total(), self._suspects()
        self._settle([_LAST_ID])  # first: without it, teaching would overwrite sentences
        while some := list(islice(suspects, MEMBERS_A_CALL)):
            self._settle(some)
        return self.findings.faults.total() - before

    def _suspects(self) -> Iterator[Entry]:
        names = iter(sorted(self._names.union(self._mirror.counts.names())))
        while some := list(islice(names, _KEYS_A_READ)):
            for name, live, due in zip(
                some, self._live.contents(some), self._mirror.counts.contents(some), strict=True
            ):
                if live is None:
                    self._stray(self._live.key(name))
                if live != due and (live is not None or self._repair):
                    live, due = live or {}, due or {}
                    yield from ((name, member) for member in live | due if live.get(member) != due.get(member))

    def _settle(self, suspects: list[Entry]) -> None:
        """Clears each suspect, or finds it at fault."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            version, stored = self._live.read(suspects)
            if version.revision != self._mirror.revision:
                self._disturbed = True
                self._mirror.follow(version.last_id)
            copied, due = self._mirror.counts.read(suspects)
            due[_LAST_ID] = b"%d" % max(version.last_id, copied.last_id)  # The newest may have been forgotten.
            if not (wrong := {entry: due[entry] for entry in suspects if stored[entry] != due[entry]}):
                return
            self._store.models.latest(self._model)  # A deletion frees the name first, and then takes the keys apart.
            if version.revision == self._mirror.revision and (not self._repair or self._mend(wrong, version)):
                self.findings.faults.update(kind.label for name, _ in wrong if (kind := self._live.kind(name)))
                return
            if time.monotonic() > deadline:
                raise Busy(
                    "{model} kept changing, so its counts could not be judged. Check it again when it is quieter.",
                    model=self._model.name,
                )
            suspects = list(wrong)
            self._mirror.synchronise()

    def _mend(self, wrong: dict[Entry, Any], version: Version) -> bool:
        totals = self._live.keys.totals
        revision = b"%d" % (int(version.revision) + 1 if version.revision.isdigit() else 1)
        writes: list[Command] = []
        for (name, member), due in wrong.items():
            key = self._live.key(name)
            if self._live.is_hash(name):
                writes.append(("HDEL", key, member) if due is None else ("HSET", key, member, due))
            else:
                writes.append(("ZREM", key, member) if due is None else ("ZADD", key, int(due), member))
        writes.append(("HSET", totals, "revision", revision))
        with erasing(self._store):
            if self._store.together(writes, only_if=[(("HGET", totals, "revision"), version.revision)]) is None:
                return False
        self._mirror.revision = revision
        return True
