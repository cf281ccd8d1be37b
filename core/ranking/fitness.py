"""What may be offered: nothing blocked or hidden, and no half of a Chinese word."""

from collections.abc import Callable
from functools import lru_cache

from core.ranking.phrases import Phrase
from core.ranking.wordlists import chinese_words
from core.text.chinese import cut, splits_word
from core.text.folding import is_han
from core.text.tail import Tail
from core.text.tokens import tokenise
from core.text.units import to_units

_CONTEXT = 4
_BOUND_SHARE = 0.04

# Runs of units that are never to be offered, by their last unit.
Barred = dict[str, list[tuple[str, ...]]]


@lru_cache(maxsize=64)  # One person's hidden suggestions may take 400 KB here.
def barred_runs(texts: tuple[str, ...], custom_words: tuple[str, ...]) -> Barred:
    barred: Barred = {}
    for text in texts:
        if units := tuple(to_units(token.key for token in tokenise(text, custom_words))):
            barred.setdefault(units[-1], []).append(units)
    return barred


def is_barred(tail: Tail, units: tuple[str, ...], bars: list[Barred]) -> bool:
    """Whether adding these units to the text would complete a barred run."""
    for barred in bars:
        for end, unit in enumerate(units, 1):
            if any((*tail.units, *units[:end])[-len(run) :] == run for run in barred.get(unit, ())):
                return True
    return False


def fitness(tail: Tail, bars: list[Barred]) -> Callable[[Phrase], bool]:
    return lambda phrase: not ((bars and is_barred(tail, phrase.units, bars)) or _stops_inside_word(tail, phrase))


def _stops_inside_word(tail: Tail, phrase: Phrase) -> bool:
    """Judged by how the phrase most likely goes on, or else by whether its last character is ever a word."""
    if not is_han(last := phrase.units[-1]):
        return False
    before = "".join(filter(is_han, [*tail.units[-_CONTEXT:], *phrase.units][-_CONTEXT:]))
    if phrase.sequel and is_han(phrase.sequel[0]):
        return splits_word(before, "".join(filter(is_han, phrase.sequel)))
    return _is_bound(last) and cut(before)[-1] == last


@lru_cache(maxsize=1 << 13)
def _is_bound(character: str) -> bool:
    """Like 苹, it all but always begins a longer word."""
    return chinese_words().count(character) < _BOUND_SHARE * chinese_words().count_with(character)
