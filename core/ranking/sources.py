"""The sources of a prediction. Each counts what came next in one kind of context."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from core.ranking.evidence import ORDERS, UNFINISHED, Evidence, Question, Words
from core.ranking.wordlists import chinese_words, english_pairs, english_words
from core.text.folding import HAN, is_han
from core.text.history import continuations
from core.text.tail import Tail
from core.text.units import END, START, join, units_of

OWN_ORDERS = (0, 1, 2, 5)
_OWN_MATCHES = 12
_LISTED_WORDS = 12
_LISTED_UNFINISHED = (1, 2, 3)

NAMES = (
    *(f"context {order}" for order in ORDERS),
    *("bigram", "bigram unfinished", "skip-gram", "vocabulary"),
    *(f"vocabulary unfinished {length}" for length in UNFINISHED),
    *("word list", "pair list"),
    *(f"word list unfinished {length}" for length in _LISTED_UNFINISHED),
    *(f"own {order}" for order in OWN_ORDERS),
)

# A way that the text went on: its units, and how many times over it counts.
Path = tuple[list[str] | tuple[str, ...], int]


class Source(NamedTuple):
    counts: dict[str, int]  # of the next unit
    seen: int  # how often the context was seen
    matched: int  # how much of that the prefix leaves, or how many kinds of word
    paths: list[Path]  # the same counts, with the units that came after
    order: int = 0  # the units of context that the paths matched
    fresh: bool = False  # whether each path is a sighting that no other source holds


def gather(tail: Tail, question: Question, evidence: Evidence, history: bytes) -> dict[str, Source]:
    found = {**dict(_taught(tail, question, evidence)), **dict(_listed(tail)), **dict(_own(tail, history))}
    return found


def _taught(tail: Tail, question: Question, evidence: Evidence) -> Iterator[tuple[str, Source]]:
    source = Source({}, 0, 0, [])
    for order, runs in zip(ORDERS, evidence.runs, strict=False):
        if runs.sample:
            fresh = source.matched != len(source.paths) or not source.paths
            paths = [line.split(" ")[order:-1] for line in runs.sample.split("\n")]
            source = _of_paths(paths, runs.seen, runs.matched, order, fresh)
        else:
            source = source._replace(seen=runs.seen, order=order, fresh=False)
        yield f"context {order}", source
    for name, row, (_, prefix) in zip(("bigram", "bigram unfinished"), evidence.rows, question.rows, strict=False):
        yield name, _of_taught(row, prefix, tail)
    for index, (words, prefix) in enumerate(zip(evidence.vocabulary, question.prefixes, strict=True)):
        yield f"vocabulary unfinished {index}" if index else "vocabulary", _of_taught(words, prefix, tail)
    if evidence.skips:
        paths = [line.split(" ")[3:-1] for line in evidence.skips.sample.split("\n")]
        matching = [path for path in paths if path and path[0].startswith(tail.prefix)]
        yield "skip-gram", _of_paths(matching, evidence.skips.seen, len(matching), 1, True)


def _listed(tail: Tail) -> Iterator[tuple[str, Source]]:
    if tail.prefix or not HAN.search(tail.text):
        yield "word list", _english(tail.prefix)
        yield "pair list", _english_after(tail.words[-1], tail.prefix)
        return
    yield "word list", _chinese("")
    if tail.in_chinese:
        for length in _LISTED_UNFINISHED:
            yield f"word list unfinished {length}", _chinese("".join(tail.units[-length:]))


def _own(tail: Tail, history: bytes) -> Iterator[tuple[str, Source]]:
    history += f"\n {join(tail.units[:-1])}{END}".encode()
    for order in OWN_ORDERS:
        if order > len(tail.units):
            return
        context = join(tail.units[-order:]) if order else ""
        found = continuations(history, context, tail.prefix, _OWN_MATCHES)
        if not found:
            return
        yield f"own {order}", _of_paths([text.split(" ") for text in found], len(history), len(found), order, not order)


def _of_paths(paths: list[list[str]], seen: int, matched: int, order: int, fresh: bool) -> Source:
    paths = [path for path in paths if path and path[0] != END]
    return Source(Counter([path[0] for path in paths]), seen, matched, [(path, 1) for path in paths], order, fresh)


def _of_taught(words: Words, prefix: str, tail: Tail) -> Source:
    if tail.prefix:
        return Source(words.counts, words.seen, words.kinds, [])
    return _of_words(words.counts, len(units_of(prefix)), words.seen, words.kinds)


def _of_words(words: dict[str, int], typed_units: int, seen: int, matched: int) -> Source:
    """A Chinese word predicts its next character, and lends the rest to a phrase."""
    counts: dict[str, int] = {}
    paths: list[Path] = []
    for word, count in words.items():
        if units := units_of(word)[typed_units:]:
            counts[units[0]] = counts.get(units[0], 0) + count
            if len(units) > 1:
                paths.append((units, count))
    return Source(counts, seen, matched, paths)


@lru_cache(maxsize=1 << 13)
def _chinese(prefix: str) -> Source:
    listed = chinese_words()
    words, total = listed.complete(prefix, _LISTED_WORDS)
    return _of_words(words, len(prefix), listed.count(prefix), total)


@lru_cache(maxsize=1 << 13)
def _english(prefix: str) -> Source:
    listed = english_words()
    words, total = listed.complete(prefix, _LISTED_WORDS)
    return Source({word: count // 10_000 + 1 for word, count in words.items()}, 0, total // 10_000, [])


@lru_cache(maxsize=1 << 13)
def _english_after(word: str, prefix: str) -> Source:
    pairs, total = english_pairs().complete(f"{word} {prefix}", _LISTED_WORDS)
    counts = {pair.partition(" ")[2]: count // 1_000_000 for pair, count in pairs.items()}
    return Source(counts, english_words().count(word) // 10_000, total // 1_000_000, [])
