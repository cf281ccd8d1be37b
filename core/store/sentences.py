"""A model's sentences: the source of truth for all its counts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec

from core.errors import Invalid, NotFound, TooLarge
from core.store.erasure import erasing
from core.store.imports import Import, Imports
from core.store.keys import SENTENCES_A_PAGE, digest
from core.store.models import Model
from core.store.part import StorePart
from core.store.records import Origin, Record, Stored, Trust, decode_record, make_record
from core.store.writes import Ledger, apply_write, apply_writes, encode_write
from core.text.sentence import clean_sentence

MAX_BATCH = 1000
ONCE_SECONDS = 24 * 3600
# About this much text goes into one Redis call, which keeps each to a few milliseconds.
_CHUNK_BYTES = 1500
_PAGES_A_READ = 8
_VISITOR_CHARS = 3  # hexadecimal, so a million addresses share each value

_decode_records = msgspec.json.Decoder(list[Record | None]).decode
T = TypeVar("T")


class Sentence(NamedTuple):
    id: str
    text: str
    author: str  # a digest
    import_id: str
    withheld: bool = False  # a visitor's, with an obscenity


class Sentences(StorePart):
    def teach(
        self, model: Model, texts: Sequence[str], author: str, once: str | None = None, visitor: str = ""
    ) -> list[str]:
        """Checks the whole batch, then teaches it. A repeat with the same `once` finishes it, and counts once.

        `visitor` tells apart those who are not the owner. So little of it is kept that it cannot be traced.
        """
        lines = clean_batch(texts)
        origin = Origin(Trust.VISITOR, digest(model.id, visitor)[:_VISITOR_CHARS]) if visitor else None
        records = (make_record(model, line, digest(author), origin=origin) for line in lines)
        return [str(id) for ids in self.append(model, records, self.ledger(model, author, once, lines)) for id in ids]

    def ledger(self, model: Model, author: str, once: str | None, texts: Sequence[str]) -> Ledger | None:
        """Lets a request that has an Idempotency-Key count once."""
        if once is None:
            return None
        return Ledger(
            self._keyspace.model(model.id).ledger + digest(author, once), digest(*texts), seconds=ONCE_SECONDS
        )

    def append(
        self, model: Model, records: Iterable[Record], ledger: Ledger | None = None, offset: int = 0
    ) -> Iterator[range]:
        """Teaches in short atomic chunks, and yields each one's ids. `offset` is how far the ledger has come."""

        def writes(offset: int) -> Iterator[tuple[bytes, int]]:
            for chunk in _chunks(records, _size):
                step = ledger and msgspec.structs.replace(ledger, offset=offset)
                added = [(None, record) for record in chunk]
                yield encode_write(self._database, model, added=added, ledger=step), len(chunk)
                offset += len(chunk)

        for first_id, size in apply_writes(self._database, model, writes(offset)):
            assert first_id is not None
            yield range(first_id, first_id + size)

    def put(self, model: Model, sentences: Iterable[Stored]) -> None:
        """Teaches sentences under the ids that they had elsewhere."""
        chunks = _chunks(sentences, lambda stored: _size(stored[1]))
        writes = ((encode_write(self._database, model, added=chunk), None) for chunk in chunks)
        list(apply_writes(self._database, model, writes))

    def forget(self, model: Model, id: str, author: str | None = None) -> None:
        """With an author, only their own sentence is found."""
        found = self.read(model, [int(id)] if id.isascii() and id.isdigit() and len(id) < 16 else [])
        if not found or (author is not None and found[0][1].author != digest(author)):
            raise NotFound("There is no such sentence. It may have been removed already.")
        record = found[0][1]
        if record.import_id:
            Imports(self._database).scrub(model, record.import_id, record.text)
        sum(self.remove(model, found))

    def forget_author(self, model: Model, author: str) -> None:
        self._forget_listed(model, self._keyspace.model(model.id).authors + digest(author))

    def remove(self, model: Model, sentences: Iterable[Stored]) -> Iterator[int]:
        """Forgets in short atomic chunks, and yields the size of each."""
        with erasing(self._database):
            yield from self._rewrite(model, sentences, lambda chunk: [])

    def recut(self, model: Model, sentences: Iterable[Stored]) -> Iterator[int]:
        """Counts again those that would now be cut into other words."""
        return self.revise(
            model, sentences, lambda _, old: make_record(model, old.text, old.author, old.import_id, old.origin)
        )

    def revise(self, model: Model, sentences: Iterable[Stored], edit: Callable[[int, Record], Record]) -> Iterator[int]:
        """Counts again those that the edit changes. Each swap is atomic, so the model serves on."""
        changed = ((id, old) for id, old in sentences if edit(id, old) != old)
        return self._rewrite(model, changed, lambda chunk: [(id, edit(id, old)) for id, old in chunk])

    def forget_conversation(self, model: Model, id: str) -> None:
        key = self._keyspace.model(model.id).conversations + digest(id)
        if not self._client.exists(key):
            raise NotFound("There is no such conversation. It may have been removed already.")
        self._forget_listed(model, key)

    def by_author(self, model: Model, author: str, offset: int = 0, limit: int = 50) -> list[Sentence]:
        """Newest first."""
        ids = self._listed(self._keyspace.model(model.id).authors + digest(author), offset, limit)
        return list(map(_sentence, self.read(model, ids)))

    def count_by(self, model: Model, author: str) -> int:
        return self._client.zcard(self._keyspace.model(model.id).authors + digest(author))

    def last_id(self, model: Model) -> int:
        return int(self._client.hget(self._keyspace.model(model.id).totals, "last_id") or 0)

    def scan(self, model: Model) -> Iterator[Sentence]:
        """In the order taught."""
        return map(_sentence, self.records(model))

    def records(self, model: Model, first_id: int = 1, last_id: int | None = None) -> Iterator[Stored]:
        last_id = self.last_id(model) if last_id is None else last_id
        for _, page in self.pages(model, range(first_id // SENTENCES_A_PAGE, last_id // SENTENCES_A_PAGE + 1)):
            if isinstance(page, Exception):
                raise page
            numbered = sorted((int(id), raw) for id, raw in page.items())
            yield from ((id, decode_record(raw)) for id, raw in numbered if first_id <= id <= last_id)

    def of_import(self, model: Model, record: Import) -> Iterator[Stored]:
        return (each for each in self.records(model, record.first_id, record.last_id) if each[1].import_id == record.id)

    def pages(self, model: Model, numbers: Sequence[int]) -> Iterator[tuple[int, Any]]:
        """Each page as it is stored, or the error that reading it gave."""
        for start in range(0, len(numbers), _PAGES_A_READ):
            some, reads = numbers[start : start + _PAGES_A_READ], self._client.pipeline(transaction=False)
            for number in some:
                reads.hgetall(f"{self._keyspace.model(model.id).sentences}{number}")
            yield from zip(some, reads.execute(raise_on_error=False), strict=True)

    def _forget_listed(self, model: Model, key: str) -> None:
        while found := self.read(model, self._listed(key, 0, SENTENCES_A_PAGE)):
            sum(self.remove(model, found))

    def _listed(self, key: str, offset: int, limit: int) -> list[int]:
        return [int(id) for id in self._client.zrevrange(key, offset, offset + limit - 1)]  # type: ignore[arg-type]

    def read(self, model: Model, ids: list[int]) -> list[Stored]:
        keys, places = self._keyspace.model(model.id), " ".join([f"{id // SENTENCES_A_PAGE}:{id}" for id in ids])
        found = _decode_records(self._database.script("sentences")([keys.totals], [keys.sentences, places]))
        return [(id, record) for id, record in zip(ids, found, strict=True) if record]

    def _rewrite(
        self, model: Model, sentences: Iterable[Stored], replace: Callable[[list[Stored]], list[Stored]]
    ) -> Iterator[int]:
        def write(chunk: list[Stored]) -> bytes:
            return encode_write(self._database, model, chunk, replace(chunk))

        chunks = _chunks(sentences, lambda stored: _size(stored[1]))
        for applied, chunk in apply_writes(self._database, model, ((write(chunk), chunk) for chunk in chunks)):
            # Somebody got to one of them first: go on with what stands now.
            while applied is None and (chunk := self.read(model, [id for id, _ in chunk])):
                applied = apply_write(self._database, model, write(chunk))
            yield len(chunk)


def _sentence(stored: Stored) -> Sentence:
    id, record = stored
    return Sentence(str(id), record.text, record.author, record.import_id, record.is_withheld)


def clean_batch(texts: Sequence[str]) -> list[str]:
    if len(texts) > MAX_BATCH:
        raise TooLarge("A batch holds at most {limit} sentences. Send them in parts.", limit=MAX_BATCH)
    lines: list[str] = []
    try:
        lines.extend(map(clean_sentence, texts))
    except Invalid as error:
        named = type(error)("Sentence {number}: {cause} Nothing was taught.", number=len(lines) + 1, cause=error)
        raise (named if len(texts) > 1 else error) from None
    return lines


def _size(record: Record) -> int:
    """About how much work it is for Redis, in bytes of plain text."""
    size = len(record.text.encode()) + 10
    return size * 3 // 2 + len(record.origin.cues) // 5 if record.origin else size


def _chunks(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    chunk: list[T] = []
    size = 0
    for item in items:
        chunk.append(item)
        size += size_of(item)
        if size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
