"""Offers a word in place of letters that do not begin it: pinyin, and typos.

By Bayes' rule, a word's score is its probability in the context, times the chance that it would be typed so.
The words that the letters do begin are scored in the same way, and the two kinds share out the probability.
"""

from collections.abc import Iterable
from itertools import accumulate, takewhile
from typing import NamedTuple

from core.ranking import pinyin, typos
from core.ranking.features import SourceKind
from core.ranking.mixture import Mixture
from core.ranking.phrases import Phrase, agreed_paths, strands_of
from core.ranking.wordlists import english_words
from core.store import Model, Store
from core.suggesting.prediction import Prediction, predict
from core.text import chinese
from core.text.folding import HAN, is_han
from core.text.units import START, units_of

# How often letters are pinyin: far less at the start of a line, so that English does not suffer.
_PINYIN_ODDS_AFTER_CHINESE = 3.0
_PINYIN_ODDS_AT_START = 0.3
_LONGEST_PHRASE = 8

Scores = dict[str, float]


class Corrections(NamedTuple):
    phrases: list[Phrase]  # likeliest first
    as_typed: float  # the probability that is left for the letters being what they seem
    modest: bool  # whether they must rank below the words that the letters really begin


def correct(store: Store, model: Model, exact: Prediction) -> Corrections | None:
    tail = exact.tail
    if not tail.prefix:
        return None
    taught = any(_begun_words(exact, kind) for kind in ("vocabulary", "own", "turns"))
    # At the start of a line the language is open, and English typing must not suffer.
    modest = taught and tail.words == [START]
    is_pinyin = pinyin.may_be_pinyin(tail) and (
        not modest or (exact.evidence.chinese and pinyin.is_plainly_pinyin(tail.prefix))
    )
    is_typo = not taught and not (is_pinyin and tail.has_chinese) and typos.may_be_typo(tail.prefix)
    if not (is_pinyin or is_typo):
        return None
    scores, as_typed = _pinyin(store, model, exact) if is_pinyin else ({}, _listed_share(tail.prefix) / 4)
    if is_typo:
        scores |= _typos(store, model, exact)
    ranked = sorted((-score, word) for word, score in scores.items() if score > 0)
    total = as_typed - sum(score for score, _ in ranked)
    phrases = [Phrase(units_of(word), -score / total) for score, word in ranked]
    return Corrections(phrases, as_typed / total, modest) if phrases else None


def _pinyin(store: Store, model: Model, exact: Prediction) -> tuple[Scores, float]:
    """The scores of Chinese words, and the score of the letters as they stand."""
    tail = exact.tail
    letters = tail.prefix.replace("'", "")
    mixture = predict(store, model, exact.query, tail._replace(prefix="")).mixture
    latin = _begun_words(exact, "vocabulary")
    wanted = dict.fromkeys([*model.custom_words, *latin], 0.0) | pinyin.listed_for(letters)
    scores = _backed_off(store, model, exact, wanted, [])
    as_typed = mixture.unseen * (_listed_share(tail.prefix) / 4 + sum(scores[word] for word in latin))
    as_typed += sum(chance for unit, chance in mixture.probabilities().items() if unit.startswith(tail.prefix))
    scores = {word: mixture.unseen * score for word, score in scores.items() if _may_begin(letters, word)}
    for word, chance in _expected_chinese(mixture, letters, scores, model.agreement).items():
        scores[word] = scores.get(word, 0.0) + chance
    odds = _PINYIN_ODDS_AFTER_CHINESE if tail.has_chinese else _PINYIN_ODDS_AT_START
    return {word: odds * score * pinyin.spelling_chance(letters, word) for word, score in scores.items()}, as_typed


def _typos(store: Store, model: Model, exact: Prediction) -> Scores:
    typed = exact.tail.prefix
    # Taught words are found by their first letters, whichever of those slipped.
    prefixes = sorted({typed[0], typed[:2], typed[:3], typed[1:3], typed[1] + typed[0]})
    scores = _backed_off(store, model, exact, typos.listed_near(typed), prefixes)
    return {word: score * typos.slip_chance(typed, word) for word, score in scores.items() if _is_close(typed, word)}


def _backed_off(store: Store, model: Model, exact: Prediction, listed: Scores, prefixes: list[str]) -> Scores:
    """Scores words by a fixed blend of bigram, vocabulary and word list. It covers far more words than ranking."""
    followers, counts = store.evidence.words(model, exact.tail.words[-1], list(listed), prefixes)
    if exact.evidence.tagged:
        followers = store.counts.admit(model, exact.tail.words[-1], followers)
        counts = store.counts.admit(model, "", counts)
    followed, tokens = exact.evidence.rows[0].seen + 1, exact.evidence.tokens + 1000
    return {
        word: followers.get(word, 0) / followed / 2 + counts.get(word, 0) / tokens / 4 + listed.get(word, 0.0) / 4
        for word in listed.keys() | followers.keys() | counts.keys()
    }


def _expected_chinese(mixture: Mixture, letters: str, known: Iterable[str], agreement: int) -> Scores:
    """How likely the context makes each Chinese word: the `known` ones, and any that followed it when taught."""
    chances = {unit: chance for unit, chance in mixture.probabilities().items() if _may_begin(letters, unit)}
    known = set(known)
    expected: Scores = {}
    for first, strands in strands_of(mixture, list(chances)).items():
        if first in known:  # the sources list no path for a word of one character
            expected[first] = max(0.0, chances[first] - sum(strand.weight for strand in strands))
        for path, weight in agreed_paths(strands, agreement, _LONGEST_PHRASE):
            run = "".join(takewhile(is_han, path))
            for words in accumulate(chinese.cut(run)):
                expected[words] = expected.get(words, 0.0) + weight
                if len(words) >= len(letters):
                    break
    return expected


def _begun_words(exact: Prediction, kind: SourceKind) -> dict[str, int]:
    source = exact.sources.get((kind, 0))
    return source.counts if source else {}


def _may_begin(letters: str, word: str) -> bool:
    return HAN.match(word) is not None and letters[0] in pinyin.first_letters(word[0])


def _is_close(typed: str, word: str) -> bool:
    """A cheap test that any word within one slip passes: the slip is in the first two letters, or after them."""
    return word[:2] == typed[:2] or typed[2] in word[1:4]


def _listed_share(prefix: str) -> float:
    return english_words().count_with(prefix) / english_words().total
