"""Chooses the few suggestions that together are expected to save the most keys."""

from collections.abc import Callable
from math import log

from core.ranking.phrases import Phrase
from core.text.folding import is_han, is_word

V = dict(han1=1.0, han=0.2, word1=1.0, len1=0.03, word=0.0, len=0.03, mark1=0.5, mark=0.6, zmark1=0.05, zmark=-0.6, sur=0.2, zsur=0.2, one=1.2, whole=-0.3, ends=0.0, zends=0.0, after=0.0, zafter=0.0)


def worth(phrase: Phrase, prefix: str) -> float:
    unit = phrase.units[-1]
    if phrase.parent is None:
        if is_han(unit):
            return V["han1"]
        if not is_word(unit):
            return V["mark1"] if unit in ".,?!" else V["zmark1"]
        left = len(unit) - len(prefix)
        return V["whole"] if not left else V["one"] if left == 1 else V["word1"] + V["len1"] * min(left, 8)
    surprise = log(phrase.parent.probability / phrase.probability)
    if is_han(unit):
        return V["han"] + V["zsur"] * surprise + V["zafter"] * (not is_word(phrase.units[-2]))
    if not is_word(unit):
        return V["zmark"] if is_han(phrase.units[-2]) else V["mark"]
    return V["word"] + V["len"] * len(unit) + V["sur"] * surprise + V["after"] * (not is_word(phrase.units[-2]))


def choose(phrases: list[Phrase], prefix: str, limit: int, is_fit: Callable[[Phrase], bool]) -> list[Phrase]:
    """Greedy. A typist takes the longest right one, so a phrase counts only for what it adds to a shorter chosen one."""
    value: dict[Phrase | None, float] = {None: 0.0}
    for phrase in phrases:
        value[phrase] = value[phrase.parent] + worth(phrase, prefix)
    for phrase in phrases:
        if not phrase.sequel:
            value[phrase] += V["zends" if is_han(phrase.units[0]) else "ends"] * (value[phrase] > 0)
    left = {phrase: phrase.probability for phrase in phrases}  # less that of the chosen phrases that extend it
    chosen: set[Phrase] = set()
    while len(chosen) < limit:
        secured: dict[Phrase | None, float] = {None: 0.0}
        best, most = None, 0.0
        for phrase in phrases:
            if phrase in chosen:
                secured[phrase] = value[phrase]
            else:
                secured[phrase] = base = secured[phrase.parent]
                if (gain := left[phrase] * (value[phrase] - base)) > most and value[phrase] > base:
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
