"""Teaches a live model's sentences to a scratch model, whose counts are then what the live ones should be."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from core.store import Model, Store
from core.store.checking.derived import DerivedKeys, is_wrong_type
from core.store.keys import SENTENCES_A_PAGE
from core.store.records import Stored, decode_record

Report = Callable[[int], object]


class Mirror:
    def __init__(self, store: Store, model: Model, scratch: tuple[Store, Model], pages: Iterable[int]) -> None:
        """`pages` are those that were seen in Redis, in case the model's last id is wrong."""
        self._reader, self._model, self._live = store.sentences, model, DerivedKeys(store, model)
        self._sentences, self._copy = scratch[0].sentences, scratch[1]
        self._seen = set(pages)
        self._hashes: dict[int, int] = {}  # of each page, as it was last copied
        self._last_id = 0
        self.counts = DerivedKeys(*scratch)
        self.revision: bytes | None = None  # at which the copy is known to be exact
        self.unreadable: dict[tuple[str, bytes], bytes] = {}  # by key and field
        self.not_hashes: set[str] = set()

    def synchronise(self, report: Report = lambda _: None) -> None:
        """Reads every sentence. The copy is exact if nothing was written meanwhile."""
        before, _ = self._live.read()
        pages = sorted(self._seen.union(range(before.last_id // SENTENCES_A_PAGE + 1)))
        self._sentences.put(self._copy, self._news(pages, None, report))
        self._last_id = before.last_id
        self.revision = before.revision if self._live.read()[0] == before else None

    def follow(self, last_id: int) -> None:
        """Reads only the newest sentences, which is enough where nothing but teaching went on."""
        self.revision = None
        if last_id > self._last_id:
            pages = range(self._last_id // SENTENCES_A_PAGE, last_id // SENTENCES_A_PAGE + 1)
            self._sentences.put(self._copy, self._news(pages, last_id, lambda _: None))
            self._last_id = last_id

    def _news(self, numbers: Sequence[int], last_id: int | None, report: Report) -> Iterator[Stored]:
        done = 0
        for number, page in self._reader.pages(self._model, numbers):
            if is_wrong_type(page):
                self.not_hashes.add(f"{self._live.keys.sentences}{number}")
                page = {}
            if last_id is not None:
                page = {field: raw for field, raw in page.items() if field.isdigit() and int(field) <= last_id}
            yield from self._update(number, page)
            report(done := done + len(page))

    def _update(self, number: int, page: dict[bytes, bytes]) -> list[Stored]:
        """Makes the copy forget what the page has lost, and returns what it has gained."""
        before, self._hashes[number] = self._hashes.get(number), hash(frozenset(page.items()))
        if before == self._hashes[number]:
            return []
        first = number * SENTENCES_A_PAGE
        copied = (
            [] if before is None else list(self._sentences.records(self._copy, first, first + SENTENCES_A_PAGE - 1))
        )
        live = list(self._decoded(number, page))
        if lost := [sentence for sentence in copied if sentence not in live]:
            sum(self._sentences.remove(self._copy, lost))
        return [sentence for sentence in live if sentence not in copied]

    def _decoded(self, number: int, page: dict[bytes, bytes]) -> Iterator[Stored]:
        for field, raw in page.items():
            try:
                if b"%d" % int(field) != field or int(field) // SENTENCES_A_PAGE != number:
                    raise ValueError
                yield int(field), decode_record(raw)
            except (ValueError, msgspec.DecodeError):
                self.unreadable[f"{self._live.keys.sentences}{number}", field] = raw
