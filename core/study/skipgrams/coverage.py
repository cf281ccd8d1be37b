"""How many of a test text's n-grams are among a training text's k-skip-n-grams.

The measure is from Guthrie and others, "A Closer Look at Skip-gram Modelling" (2006).
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from core.errors import Invalid
from core.study.skipgrams.inspection import check_length
from core.text.folding import fold
from core.text.tokens import tokenise

MAX_K = 4
MAX_COVERAGE_N = 5
MAX_TRAINING_CHARS = 100_000
MAX_TEST_CHARS = 20_000
_NEVER = MAX_K + 1


class TestGram(NamedTuple):
    texts: list[str]  # as first typed
    times: int
    skips: int | None  # the fewest with which the training text holds it


class Coverage(NamedTuple):
    grams: list[TestGram]  # each once, in the order of the test text

    @property
    def total(self) -> int:
        return sum(gram.times for gram in self.grams)

    def covered(self, k: int) -> int:
        return sum(gram.times for gram in self.grams if gram.skips is not None and gram.skips <= k)


@dataclass(slots=True)
class _Node:
    """Of a tree of the test's n-grams, in which those that begin alike share a path."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    skips: int = _NEVER


def check_coverage(training: str, test: str, n: int) -> None:
    check_length(training, MAX_TRAINING_CHARS)
    check_length(test, MAX_TEST_CHARS)
    if not 1 <= n <= MAX_COVERAGE_N:
        raise Invalid("Coverage takes n from 1 to {limit}. Choose one of those.", limit=MAX_COVERAGE_N)


def measure_coverage(training: str, test: str, n: int) -> Coverage:
    """No gram crosses the end of a line, and tokens are compared without their case."""
    check_coverage(training, test, n)
    root = _Node()
    times: Counter[tuple[str, ...]] = Counter()
    leaves: dict[tuple[str, ...], tuple[list[str], _Node]] = {}
    for texts, keys in _lines(test):
        for start in range(len(keys) - n + 1):
            gram = keys[start : start + n]
            times[gram] += 1
            if gram not in leaves:
                leaves[gram] = texts[start : start + n], _add(root, gram)
    for _, keys in _lines(training):
        for head, key in enumerate(keys):
            if key in root.children:
                _follow(root.children[key], keys, head + 1, 0)
    return Coverage(
        [
            TestGram(texts, times[gram], leaf.skips if leaf.skips < _NEVER else None)
            for gram, (texts, leaf) in leaves.items()
        ]
    )


def _lines(text: str) -> list[tuple[list[str], tuple[str, ...]]]:
    lines = [tokenise(line) for line in text.splitlines()]
    return [([token.text for token in line], tuple(token.key or fold(token.text) for token in line)) for line in lines]


def _add(node: _Node, gram: tuple[str, ...]) -> _Node:
    for key in gram:
        node = node.children.setdefault(key, _Node())
    return node


def _follow(node: _Node, keys: tuple[str, ...], start: int, skipped: int) -> None:
    """Goes only where some test n-gram goes, so the training's skip-grams are never listed."""
    if not node.children:
        node.skips = min(node.skips, skipped)
        return
    reach = keys[start : start + _NEVER - skipped]
    for key in node.children.keys() & reach:
        gap = reach.index(key)  # A later match of the same token could only skip more.
        _follow(node.children[key], keys, start + gap + 1, skipped + gap)
