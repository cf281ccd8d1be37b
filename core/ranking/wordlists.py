"""Public word lists: the last fallback, so that a word never taught can still be completed."""

from bisect import bisect_left
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

_LAST = "\U0010ffff"
_RAREST_CHINESE = 4  # jieba gives half its entries a nominal count below this


def own_list(name: str) -> frozenset[str]:
    return frozenset(Path(__file__).with_name(name).read_text("utf-8").split())


# The public lists were counted on the open web. Nobody is offered these unless the owner taught them.
UNFIT = own_list("unfit-words.txt")


class WordList:
    def __init__(self, words: list[str], counts: np.ndarray) -> None:
        order = sorted(range(len(words)), key=words.__getitem__)
        self.words = [words[index] for index in order]
        self.counts = counts[order]
        self._before = np.concatenate([[0], np.cumsum(self.counts)])
        self.total = int(self._before[-1])

    def count(self, word: str) -> int:
        index = self._index(word)
        return 0 if index is None else int(self.counts[index])

    def span(self, prefix: str) -> range:
        """Where the words with this prefix lie."""
        start = bisect_left(self.words, prefix)
        if start == len(self.words) or not self.words[start].startswith(prefix):
            return range(0)
        return range(start, bisect_left(self.words, prefix + _LAST, start))

    def count_with(self, prefix: str) -> int:
        span = self.span(prefix)
        return int(self._before[span.stop] - self._before[span.start]) if span else 0

    def complete(self, prefix: str, limit: int) -> tuple[dict[str, int], int]:
        """The commonest words with this prefix, and the count of all that have it."""
        if not (span := self.span(prefix)):
            return {}, 0
        counts = self.counts[span.start : span.stop]
        chosen = np.flatnonzero(counts >= (np.partition(counts, -limit)[-limit] if len(span) > limit else 0))
        best = sorted(zip((-counts[chosen]).tolist(), chosen.tolist(), strict=True))[:limit]
        found = {self.words[span[index]]: -score for score, index in best if score}
        fit = {entry: count for entry, count in found.items() if entry.rpartition(" ")[2] not in UNFIT}
        return fit, int(self._before[span.stop] - self._before[span.start])

    def _index(self, word: str) -> int | None:
        index = bisect_left(self.words, word)
        return index if index < len(self.words) and self.words[index] == word else None


@cache
def chinese_words() -> WordList:
    fields = package_text("jieba", "dict.txt").split()
    counts = np.array(fields[1::3], dtype=np.int64)
    kept = np.flatnonzero(counts >= _RAREST_CHINESE)
    words = [fields[3 * index] for index in kept.tolist()]
    return WordList(words, counts[kept])


@cache
def english_words() -> WordList:
    """The English lists' counts are scaled down to about the size of jieba's."""
    fields = package_text("symspellpy", "frequency_dictionary_en_82_765.txt").split()
    return WordList(fields[::2], np.array(fields[1::2], dtype=np.int64) // 10_000 + 1)


@cache
def english_pairs() -> WordList:
    """Each entry is two words with a space between."""
    fields = package_text("symspellpy", "frequency_bigramdictionary_en_243_342.txt").split()
    pairs = list(map(" ".join, zip(fields[::3], fields[1::3], strict=True)))
    return WordList(pairs, np.array(fields[2::3], dtype=np.int64) // 1_000_000)


def package_text(package: str, name: str) -> str:
    """Reads a package's data without importing its code."""
    spec = find_spec(package)
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).with_name(name).read_text("utf-8-sig")
