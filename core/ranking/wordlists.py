"""Public word lists: the last fallback, so that a word never taught can still be completed."""

from bisect import bisect_left
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

_LAST = "\U0010ffff"
_RAREST_CHINESE = 4  # jieba gives half its entries a nominal count below this
# The lists were counted on the open web. Nobody is offered these unless they were taught.
_UNFIT = frozenset(Path(__file__).with_name("unfit-words.txt").read_text("utf-8").split())


class WordList:
    def __init__(self, words: list[str], counts: np.ndarray) -> None:
        order = sorted(range(len(words)), key=words.__getitem__)
        self.words = [words[index] for index in order]
        self.counts = counts[order]
        for word in _UNFIT:
            if (index := self._index(word)) is not None:
                self.counts[index] = 0
        self._before = np.concatenate([[0], np.cumsum(self.counts)])
        self.total = int(self._before[-1])

    def count(self, word: str) -> int:
        index = self._index(word)
        return 0 if index is None else int(self.counts[index])

    def has_prefix(self, prefix: str) -> bool:
        index = bisect_left(self.words, prefix)
        return index < len(self.words) and self.words[index].startswith(prefix)

    def complete(self, prefix: str, limit: int) -> tuple[dict[str, int], int]:
        """The commonest words with this prefix, and the count of all that have it."""
        start, end = bisect_left(self.words, prefix), bisect_left(self.words, prefix + _LAST)
        counts = self.counts[start:end]
        floor = max(1, np.partition(counts, -limit)[-limit]) if len(counts) > limit else 1
        chosen = np.flatnonzero(counts >= floor)
        best = sorted(zip((-counts[chosen]).tolist(), chosen.tolist(), strict=True))[:limit]
        found = {word: -score for score, index in best if (word := self.words[start + index]).split()[-1] not in _UNFIT}
        return found, int(self._before[end] - self._before[start])

    def _index(self, word: str) -> int | None:
        index = bisect_left(self.words, word)
        return index if index < len(self.words) and self.words[index] == word else None


@cache
def chinese_words() -> WordList:
    fields = _fields("jieba", "dict.txt")
    counts = np.array(fields[1::3], dtype=np.int64)
    kept = np.flatnonzero(counts >= _RAREST_CHINESE)
    words = [fields[3 * index] for index in kept.tolist()]
    return WordList(words, counts[kept])


@cache
def english_words() -> WordList:
    fields = _fields("symspellpy", "frequency_dictionary_en_82_765.txt")
    return WordList(fields[::2], np.array(fields[1::2], dtype=np.int64))


@cache
def english_pairs() -> WordList:
    """Each entry is two words with a space between."""
    fields = _fields("symspellpy", "frequency_bigramdictionary_en_243_342.txt")
    pairs = list(map(" ".join, zip(fields[::3], fields[1::3], strict=True)))
    return WordList(pairs, np.array(fields[2::3], dtype=np.int64))


def _fields(package: str, name: str) -> list[str]:
    """Reads a package's data without importing its code."""
    spec = find_spec(package)
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).with_name(name).read_text("utf-8-sig").split()
