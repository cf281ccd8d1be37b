"""A copy of a model's sentences, and of the counts that they give, which can catch up with the live model."""

import zlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import msgspec
from redis import ResponseError

from core.checking.expected import Expected
from core.store import Model, Store
from core.store.keys import SENTENCES_A_PAGE
from core.store.sentences import Stored
from core.store.writes import Record

_PAGES_A_READ = 8
_decode_record = msgspec.json.Decoder(Record).decode

Page = dict[bytes, bytes]


class Moment(NamedTuple):
    """A model's place in its history. Every write moves the revision on."""

    revision: bytes
    last_id: int

    @classmethod
    def parse(cls, fields: list[bytes | None]) -> "Moment":
        revision, last_id = (field or b"" for field in fields)
        return cls(revision, int(last_id) if last_id.isdigit() else 0)


class Mirror:
    def __init__(self, store: Store, model: Model, pages: Iterable[int]) -> None:
        """`pages` are those that were seen in Redis, in case the model's last id is wrong."""
        self._client = store.client
        self._keys = store.keys.model(model.id)
        self._seen = set(pages)
        self._copies: dict[int, tuple[int, bytes]] = {}  # each page's hash, and the page compressed
        self._last_id = 0
        self.expected = Expected(self._keys)
        self.revision: bytes | None = None  # at which the copy is known to be exact
        self.highest_id = 0
        self.unreadable: dict[tuple[str, bytes], bytes] = {}  # by key and field
        self.not_hashes: set[str] = set()

    def synchronise(self, report: Callable[[int], object] = lambda _: None) -> None:
        """Reads every sentence. The copy is exact if nothing was written meanwhile."""
        before = self._now()
        self._read(sorted(self._seen.union(range(before.last_id // SENTENCES_A_PAGE + 1))), None, report)
        self._last_id = before.last_id
        self.revision = before.revision if self._now() == before else None

    def follow(self, last_id: int) -> None:
        """Reads only the newest sentences, which is enough where nothing but teaching went on."""
        self.revision = None
        if last_id > self._last_id:
            self._read(
                list(range(self._last_id // SENTENCES_A_PAGE, last_id // SENTENCES_A_PAGE + 1)), last_id, lambda _: None
            )
            self._last_id = last_id

    def _now(self) -> Moment:
        fields: Any = self._client.hmget(self._keys.totals, ["revision", "last_id"])
        return Moment.parse(fields)

    def _read(self, numbers: list[int], last_id: int | None, report: Callable[[int], object]) -> None:
        done = 0
        for start in range(0, len(numbers), _PAGES_A_READ):
            some, reads = numbers[start : start + _PAGES_A_READ], self._client.pipeline(transaction=False)
            for number in some:
                reads.hgetall(f"{self._keys.sentences}{number}")
            removed: list[Stored] = []
            added: list[Stored] = []
            for number, page in zip(some, reads.execute(raise_on_error=False), strict=True):
                if is_wrong_type(page):
                    self.not_hashes.add(f"{self._keys.sentences}{number}")
                    page = {}
                if last_id is not None:
                    page = {field: raw for field, raw in page.items() if field.isdigit() and int(field) <= last_id}
                self._update(number, page, removed, added)
                done += len(page)
            self.expected.count(removed, -1)
            self.expected.count(added, 1)
            self.highest_id = max([self.highest_id, *(id for id, _ in added)])
            report(done)

    def _update(self, number: int, page: Page, removed: list[Stored], added: list[Stored]) -> None:
        fingerprint = hash(frozenset(page.items()))
        old_fingerprint, packed = self._copies.get(number, (None, b""))
        if fingerprint != old_fingerprint:
            old: Page = msgspec.msgpack.decode(zlib.decompress(packed)) if packed else {}
            self._copies[number] = fingerprint, zlib.compress(msgspec.msgpack.encode(page), level=1)
            removed += self._decoded(number, old.items() - page.items())
            added += self._decoded(number, page.items() - old.items())

    def _decoded(self, number: int, fields: Iterable[tuple[bytes, bytes]]) -> Iterable[Stored]:
        for field, raw in fields:
            try:
                if b"%d" % int(field) != field or int(field) // SENTENCES_A_PAGE != number:
                    raise ValueError
                yield int(field), _decode_record(raw)
            except (ValueError, msgspec.DecodeError):
                self.unreadable[f"{self._keys.sentences}{number}", field] = raw


def is_wrong_type(reply: object) -> bool:
    """Of a reply in a pipeline. Any other error is raised."""
    if not isinstance(reply, Exception):
        return False
    if isinstance(reply, ResponseError) and "WRONGTYPE" in str(reply):
        return True
    raise reply
