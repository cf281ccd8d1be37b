"""How many of a test text's n-grams are among a training text's k-skip-n-grams.

The measure is from Guthrie and others, "A Closer Look at Skip-gram Modelling" (2006).
"""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.errors import Invalid
from core.study.skipgrams.inspection import check_length
from core.study.skipgrams.positions import Gram, skips
from core.text.folding import fold
from core.text.tokens import Token, tokenise

MAX_K = 4
MAX_COVERAGE_N = 5
MAX_TRAINING_CHARS = 100_000
MAX_TEST_CHARS = 20_000
_NEVER = MAX_K + 1

Keys = tuple[str, ...]


class TestGram(NamedTuple):
    texts: list[str]  # as first typed
    times: int
    skips: int | None  # the fewest with which the training text holds it


class Coverage(NamedTuple):
    grams: list[TestGram]  # each once, in the order of the test text

    @property
    def total(self) -> int:
        return sum(gram.times for gram in self.grams)

    def needing(self, skips: int | None) -> list[TestGram]:
        return [gram for gram in self.grams if gram.skips == skips]

    def covered(self, k: int) -> int:
        return sum(gram.times for gram in self.grams if gram.skips is not None and gram.skips <= k)


def check_coverage(training: str, test: str, n: int) -> None:
    check_length(training, MAX_TRAINING_CHARS)
    check_length(test, MAX_TEST_CHARS)
    if not 1 <= n <= MAX_COVERAGE_N:
        raise Invalid("Coverage takes n from 1 to {limit}. Choose one of those.", limit=MAX_COVERAGE_N)


def measure_coverage(training: str, test: str, n: int) -> Coverage:
    """No gram crosses the end of a line, and tokens are compared without their case."""
    check_coverage(training, test, n)
    times: Counter[Keys] = Counter()
    typed: dict[Keys, list[str]] = {}
    for tokens in map(tokenise, test.splitlines()):
        texts, keys = [token.text for token in tokens], _keys(tokens)
        for start in range(len(keys) - n + 1):
            gram = keys[start : start + n]
            times[gram] += 1
            typed.setdefault(gram, texts[start : start + n])
    if not times:
        return Coverage([])
    fewest = _fewest_skips(list(times), [_keys(tokenise(line)) for line in training.splitlines()], n)
    return Coverage(
        [
            TestGram(typed[gram], times[gram], needed if needed < _NEVER else None)
            for gram, needed in zip(times, fewest, strict=True)
        ]
    )


def _keys(tokens: list[Token]) -> Keys:
    return tuple([token.key or fold(token.text) for token in tokens])


def _fewest_skips(grams: list[Keys], lines: list[Keys], n: int) -> list[int]:
    """Looks for all the grams at once, in one shape at a time, so the cost does not depend on what the texts say.

    Each token has a random 64-bit number for each place in a gram, and a gram is known by their sum. At the largest
    sizes, the chance that any two different grams are confused is under one in 100 million.
    """
    ids: dict[str, int] = {}
    wanted = np.array([ids.setdefault(key, len(ids)) for gram in grams for key in gram]).reshape(-1, n)
    training = np.array([ids.get(key, len(ids)) for line in lines for key in line], dtype=np.intp)
    line_of = np.repeat(np.arange(len(lines)), list(map(len, lines)) or 0)
    numbers = np.random.default_rng(0).integers(2**64, size=(n, len(ids) + 1), dtype=np.uint64)

    sums = numbers[np.arange(n), wanted].sum(axis=1)
    missing = np.argsort(sums)  # In order, they are quicker to search for.
    fewest = np.full(len(grams), _NEVER)
    by_place = numbers[:, training]
    for shape in _shapes(n):
        heads = max(len(training) - shape[-1], 0)
        held = np.sum([by_place[place, offset : offset + heads] for place, offset in enumerate(shape)], axis=0)
        held = np.sort(held[line_of[:heads] == line_of[shape[-1] :]])
        if len(held):
            found = held.take(held.searchsorted(sums[missing]), mode="clip") == sums[missing]
            fewest[missing[found]] = skips(shape)
            missing = missing[~found]
    return list(fewest.tolist())


def _shapes(n: int) -> list[Gram]:
    """Each way to place n tokens, as offsets from the first. Those that skip fewest come first."""
    return sorted(((0, *rest) for rest in combinations(range(1, n + MAX_K), n - 1)), key=skips)
