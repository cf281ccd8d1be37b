"""Chooses the few suggestions that together are expected to save the most keys."""

from collections.abc import Callable
from math import log
from typing import NamedTuple

from core.ranking.phrases import Phrase
from core.text.folding import is_han, is_punctuation, is_word
from core.text.tail import Tail


class _Worth(NamedTuple):
    """Keys saved, against 1 for a first word. A later unit is worth little: the next suggestion would bring it too."""

    lone_mark: float
    mark: float
    letter: float
    surprise: float  # for each nat: the less expected a unit, the likelier that it would have had to be typed
    ending: float  # for going as far as is likely, which saves taking a second suggestion


# Found by coordinate search on lines held back from the training text.
_CHINESE = _Worth(lone_mark=-0.15, mark=0.05, letter=0.05, surprise=0.2, ending=0.15)
_ENGLISH = _Worth(lone_mark=0.5, mark=0.6, letter=0.03, surprise=0.2, ending=0.45)
_TYPED_ALREADY = -0.45


def choose(phrases: list[Phrase], tail: Tail, limit: int, is_fit: Callable[[Phrase], bool]) -> list[Phrase]:
    """Greedy. A phrase is worth only the keys that it saves beyond a shorter one already picked."""
    value = _values(phrases, tail.prefix, tail.has_chinese)
    left = {phrase: phrase.probability for phrase in phrases}  # less that of chosen longer phrases
    chosen: set[Phrase] = set()
    while len(chosen) < limit:
        secured: dict[Phrase | None, float] = {None: 0.0}
        best, most = None, 0.0
        for phrase in phrases:
            if phrase in chosen:
                secured[phrase] = value[phrase]
            else:
                secured[phrase] = base = secured[phrase.parent]
                if (gain := left[phrase] * (value[phrase] - base)) > most and left[phrase] > 0:
                    best, most = phrase, gain
        if best is None:
            break
        if not is_fit(best):
            left[best] = 0
            continue
        chosen.add(best)
        above = best.parent
        while above is not None:
            left[above] -= left[best]
            above = None if above in chosen else above.parent
    return sorted(chosen, key=lambda phrase: (-phrase.probability, phrase.units))


def _values(phrases: list[Phrase], prefix: str, chinese: bool) -> dict[Phrase, float]:
    so_far: dict[Phrase, float] = {}
    values: dict[Phrase, float] = {}
    for phrase in phrases:
        unit, parent = phrase.units[-1], phrase.parent
        worth = _CHINESE if chinese or is_han(phrase.units[0]) else _ENGLISH
        if parent is None:
            value = _TYPED_ALREADY if unit == prefix else worth.lone_mark if is_punctuation(unit) else 1.0
        elif is_word(unit):
            surprise = log(parent.probability / phrase.probability)
            value = so_far[parent] + worth.letter * len(unit) + worth.surprise * surprise
        else:
            value = so_far[parent] + worth.mark
        so_far[phrase] = value
        values[phrase] = value if phrase.sequel else value + worth.ending
    return values
