"""The sources of a prediction. Each counts what came next in one kind of context."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from core.ranking.evidence import ORDERS, Evidence, Question, Words
from core.ranking.features import LISTED_UNFINISHED, OWN_ORDERS, SourceName
from core.ranking.wordlists import chinese_words, english_pairs, english_words
from core.text.folding import is_han, is_word
from core.text.history import continuations
from core.text.tail import Tail
from core.text.units import END, join, units_of

_OWN_MATCHES = 12
_LISTED_WORDS = 12

# A way that the text went on: its units, and how many times over it counts.
Path = tuple[Sequence[str], int]


class Source(Struct, frozen=True):
    counts: dict[str, int]  # of the next unit
    seen: int  # how often the context was seen
    matched: int  # how much of that the prefix leaves, or how many kinds of word
    paths: dict[str, list[Path]]  # the same counts, with the units that came after
    order: int = 0  # the units of context that the paths matched
    # Whether its paths count as evidence for a phrase. They do not if a shorter context has counted the same text.
    is_new_text: bool = False


Sources = dict[SourceName, Source]


def sources_at_hand(tail: Tail, history: bytes) -> Sources:
    """The word lists and the typist's own messages, which need nothing from the model."""
    sources: Sources = {}
    _add_word_lists(sources, tail)
    _add_own(sources, tail, history)
    return sources


def taught_sources(tail: Tail, question: Question, evidence: Evidence) -> Sources:
    sources: Sources = {}
    _add_runs(sources, question, evidence)
    _add_words(sources, tail, question, evidence)
    return sources


def _add_runs(sources: Sources, question: Question, evidence: Evidence) -> None:
    shorter = Source({}, 0, 0, {})
    for order, context, runs in zip(ORDERS, question.contexts, evidence.runs, strict=False):
        if runs.sample:
            counts, paths = _sampled(runs.sample, context.count(" "), "")
            is_sampled = shorter.matched > sum(shorter.counts.values())
            shorter = Source(counts, runs.seen, runs.matched, paths, order, is_sampled or not shorter.counts)
        else:  # It matches just what the shorter context does.
            shorter = Source(shorter.counts, runs.seen, shorter.matched, shorter.paths, order)
        sources["context", order] = shorter
    if evidence.skips:
        counts, paths = _sampled(evidence.skips.sample, question.skipping.count(" ") + 1, question.prefix)
        sources["skip-gram", 0] = Source(counts, evidence.skips.seen, sum(counts.values()), paths, 1, True)


@lru_cache(maxsize=1 << 11)
def _sampled(sample: str, context_units: int, prefix: str) -> tuple[dict[str, int], dict[str, list[Path]]]:
    paths = [tuple(line.split(" ")[context_units:-1]) for line in sample.split("\n")]
    return _by_first_unit([path for path in paths if path and path[0].startswith(prefix)] if prefix else paths)


def _add_words(sources: Sources, tail: Tail, question: Question, evidence: Evidence) -> None:
    def of(words: Words, prefix: str, bilingual: bool) -> Source:
        if tail.prefix:
            return Source(words.counts, words.seen, words.kinds, {})
        counts = _in_language(words.counts, tail) if bilingual and not prefix else words.counts
        return _of_words(counts, len(units_of(prefix)), words.seen, words.kinds)

    for length, (row, (word, prefix)) in enumerate(zip(evidence.rows, question.rows, strict=True)):
        sources["bigram", length] = of(row, prefix, bilingual=not is_word(word))
    for length, (words, prefix) in enumerate(zip(evidence.vocabulary, question.prefixes, strict=True)):
        sources["vocabulary", length] = of(words, prefix, bilingual=True)


def _in_language(counts: dict[str, int], tail: Tail) -> dict[str, int]:
    """Keeps to the line's language, where the counts mix both: in the vocabulary, and after punctuation."""
    if len(tail.words) == 1:
        return counts
    chinese = tail.has_chinese
    return {word: count for word, count in counts.items() if is_han(word) == chinese or not word.isalpha()} or counts


def _add_word_lists(sources: Sources, tail: Tail) -> None:
    if tail.prefix or not tail.has_chinese:
        sources["word list", 0] = _listed_english(tail.prefix)
        sources["pair list", 0] = _listed_english_after(tail.words[-1], tail.prefix)
        return
    sources["word list", 0] = _listed_chinese("")
    if tail.in_chinese:
        for length in LISTED_UNFINISHED:
            sources["word list", length] = _listed_chinese("".join(tail.units[-length:]))


def _add_own(sources: Sources, tail: Tail, history: bytes) -> None:
    history += f"\n {join(tail.units[:-1])}{END}".encode()  # the line so far is the most recent of all
    # With no context and no prefix, the latest words would only be repeated.
    orders = [order for order in OWN_ORDERS if order <= len(tail.units) and (order or tail.prefix)]
    contexts = [join(tail.units[-order:]) if order else "" for order in orders]
    for order, found in zip(orders, continuations(history, contexts, tail.prefix, _OWN_MATCHES), strict=False):
        counts, paths = _by_first_unit(found)
        sources["own", order] = Source(counts, len(history), len(found), paths, order, order == orders[0])


def _by_first_unit(seen: list[tuple[str, ...]]) -> tuple[dict[str, int], dict[str, list[Path]]]:
    times: dict[tuple[str, ...], int] = {}
    for path in seen:
        times[path] = times.get(path, 0) + 1
    counts: dict[str, int] = {}
    paths: dict[str, list[Path]] = {}
    for entry in times.items():
        if entry[0] and (first := entry[0][0]) != END:
            if first in counts:
                counts[first] += entry[1]
                paths[first].append(entry)
            else:
                counts[first] = entry[1]
                paths[first] = [entry]
    return counts, paths


def _of_words(words: dict[str, int], typed_units: int, seen: int, matched: int) -> Source:
    """A Chinese word predicts its next character, and lends the rest to a phrase."""
    counts: dict[str, int] = {}
    paths: dict[str, list[Path]] = {}
    for word, count in sorted(words.items()):  # Redis gives a hash in an order that depends on its past
        if units := units_of(word)[typed_units:]:
            counts[units[0]] = counts.get(units[0], 0) + count
            if len(units) > 1:
                paths.setdefault(units[0], []).append((units, count))
    return Source(counts, seen, matched, paths)


@lru_cache(maxsize=1 << 13)
def _listed_chinese(prefix: str) -> Source:
    listed = chinese_words()
    words, total = listed.complete(prefix, _LISTED_WORDS)
    return _of_words(words, len(prefix), listed.count(prefix), total)


@lru_cache(maxsize=1 << 13)
def _listed_english(prefix: str) -> Source:
    words, total = english_words().complete(prefix, _LISTED_WORDS)
    return Source(words, 0, total, {})


@lru_cache(maxsize=1 << 13)
def _listed_english_after(word: str, prefix: str) -> Source:
    pairs, total = english_pairs().complete(f"{word} {prefix}", _LISTED_WORDS)
    counts = {pair.partition(" ")[2]: count for pair, count in pairs.items()}
    return Source(counts, english_words().count(word), total, {})
