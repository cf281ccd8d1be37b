"""The sources that come from a model's counts, and from the word lists."""

from functools import lru_cache

from core.ranking import guard
from core.ranking.evidence import ORDERS, Evidence, Question, Words
from core.ranking.features import LISTED_UNFINISHED
from core.ranking.paths import Counted, Path, Source, Sources, by_first_unit
from core.ranking.wordlists import chinese_words, english_pairs, english_words
from core.text.folding import is_han, is_word
from core.text.tail import Tail
from core.text.units import units_of

_LISTED_WORDS = 12


def taught_sources(tail: Tail, question: Question, evidence: Evidence, agreement: int) -> Sources:
    """What the guard holds back must not move a probability either, or that would confirm a guess at it."""
    sources = _from_runs(question, evidence, agreement) | _from_words(tail, question, evidence, agreement)
    return {name: source for name, source in sources.items() if source.counts} if evidence.guarded else sources


def _from_runs(question: Question, evidence: Evidence, agreement: int) -> Sources:
    sources: Sources = {}
    shorter, is_whole, caps = Source({}, 0, 0, {}), False, _is_well_known(evidence)
    for order, context, runs in zip(ORDERS, question.contexts, evidence.runs, strict=False):
        if runs.sample:
            counts, paths = _sampled(runs.sample, context.count(" "), "", agreement, caps)
            sampled = runs.sample.count("\n") + 1
            matched = runs.matched * sum(counts.values()) // sampled if evidence.guarded else runs.matched
            shorter = Source(counts, runs.seen - runs.matched + matched, matched, paths, order, not is_whole)
            is_whole = sampled == runs.matched
        else:  # It matches just what the shorter context does.
            seen = runs.seen - runs.matched + shorter.matched
            shorter = Source(shorter.counts, seen, shorter.matched, shorter.paths, order)
        sources["context", order] = shorter
    if skips := evidence.skips:
        counts, paths = _sampled(skips.sample, question.skipping.count(" ") + 1, question.prefix, agreement, True)
        sources["skip-gram", 0] = Source(counts, skips.seen, sum(counts.values()), paths, 1, True)
    return sources


def _is_well_known(evidence: Evidence) -> bool:
    """Whether the shortest context was often seen, leaving aside what visitors taught."""
    if not (evidence.tagged and evidence.runs):
        return False
    runs = evidence.runs[0]
    from_visitors = runs.matched * runs.sample.count(guard.VISITOR) / (runs.sample.count("\n") + 1)
    return runs.seen - from_visitors >= guard.WELL_KNOWN


@lru_cache(maxsize=1 << 11)
def _sampled(sample: str, context_units: int, prefix: str, agreement: int, caps_visitors: bool) -> Counted:
    sightings = guard.read_runs(sample.split("\n"), context_units, caps_visitors)
    if prefix:
        sightings = [each for each in sightings if each[0] and each[0][0].startswith(prefix)]
    return by_first_unit(sightings, agreement)


def _from_words(tail: Tail, question: Question, evidence: Evidence, agreement: int) -> Sources:
    def of(words: Words, prefix: str, bilingual: bool, seen: int) -> Source:
        counts = guard.admit_words(words.counts, words.provenance, agreement, seen)
        kinds = max(words.kinds - len(words.counts) + len(counts), 0)  # The whole vocabulary tells no number.
        if tail.prefix:
            return Source(counts, words.seen, kinds, {})
        counts = _in_language(counts, tail) if bilingual and not prefix else counts
        return _of_words(counts, len(units_of(prefix)), words.seen, kinds)

    sources: Sources = {}
    for length, (row, (word, prefix)) in enumerate(zip(evidence.rows, question.rows, strict=True)):
        # A line's start is no word, and has no count of its own.
        sources["bigram", length] = of(row, prefix, not is_word(word), row.seen or sum(row.counts.values()))
    for length, (words, prefix) in enumerate(zip(evidence.vocabulary, question.prefixes, strict=True)):
        sources["vocabulary", length] = of(words, prefix, True, evidence.tokens)
    return sources


def _in_language(counts: dict[str, int], tail: Tail) -> dict[str, int]:
    """Keeps to the line's language, where the counts mix both: in the vocabulary, and after punctuation."""
    if len(tail.words) == 1:
        return counts
    chinese = tail.has_chinese
    return {word: count for word, count in counts.items() if is_han(word) == chinese or not word.isalpha()} or counts


def listed_sources(tail: Tail) -> Sources:
    if tail.prefix or not tail.has_chinese:
        pairs = _listed_english_after(tail.words[-1], tail.prefix)
        return {("word list", 0): _listed_english(tail.prefix), ("pair list", 0): pairs}
    lengths = (0, *LISTED_UNFINISHED) if tail.in_chinese else (0,)
    return {("word list", n): _listed_chinese("".join(tail.units[-n:]) if n else "") for n in lengths}


def _of_words(words: dict[str, int], typed_units: int, seen: int, matched: int) -> Source:
    """A Chinese word predicts its next character, and lends the rest to a phrase."""
    counts: dict[str, int] = {}
    paths: dict[str, list[Path]] = {}
    for word, count in sorted(words.items()):  # Redis gives a hash in an order that depends on its past
        if units := units_of(word)[typed_units:]:
            counts[units[0]] = counts.get(units[0], 0) + count
            if len(units) > 1:
                paths.setdefault(units[0], []).append((units, count, None))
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
