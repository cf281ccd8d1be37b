"""Writes predicted units as a person would: spelling, capitals, spaces and the width of punctuation."""

import re
from collections.abc import Mapping, Sequence

from core.text.cut import SENTENCE_ENDS, mark_slot
from core.text.folding import HAN, HAN_RANGES, is_han, is_word
from core.text.spelling import Forms, usual_spelling
from core.text.tail import Tail
from core.text.units import START

CLOSING = frozenset([*".,!?;:)]}%”'/…。、》」』】", "..", "...", "……"])
_OPENING = frozenset("([{“/@#$£€¥")
_WIDE = {mark: chr(ord(mark) + 0xFEE0) for mark in "!(),:;?"}
_UNSPACED = re.compile(f"[{HAN_RANGES}\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")


def slots(tail: Tail, units: Sequence[str]) -> list[str]:
    """Where each unit's spelling is kept; empty for a unit that is only written one way."""
    chinese = HAN.search(tail.text + "".join(units))
    return [
        mark_slot(previous, unit) if chinese and unit in _WIDE else unit if is_word(unit) and not is_han(unit) else ""
        for previous, unit in zip([tail.units[-1] if tail.units else START, *units], units, strict=False)
    ]


def write(tail: Tail, units: Sequence[str], slots: Sequence[str], forms: Mapping[str, Forms]) -> str:
    """The text that takes the place of the half-typed word, with any space that it needs before it."""
    before = tail.text.removesuffix(tail.replaces)
    text = before
    previous = tail.words[-1]
    for index, (unit, slot) in enumerate(zip(units, slots, strict=True)):
        if not slot:
            word = unit
        elif slot != unit:
            word = forms[slot].counts[0][0] if slot in forms else _WIDE[unit] if _UNSPACED.match(text[-1:]) else unit
        else:
            word = usual_spelling(unit, forms.get(unit))
            if tail.replaces and not index:
                word = _in_typed_case(word, tail.replaces)
            elif (previous == START or previous in SENTENCE_ENDS) and word.islower() and not HAN.search(text):
                word = word[0].upper() + word[1:]
        if (index or not tail.replaces) and _needs_space(text, word):
            text += " "
        text += word
        previous = unit
    return text[len(before) :].rstrip()


def _in_typed_case(word: str, typed: str) -> str:
    """A word's own capitals win. Otherwise the typist's do."""
    if len(typed) > 1 and typed.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if typed[0].isupper() and word.islower() else word


def _needs_space(text: str, word: str) -> bool:
    last = text[-1:]
    if not last or last.isspace() or last in _OPENING or word.rstrip() in CLOSING:
        return False
    if _UNSPACED.match(last) or _UNSPACED.match(word) or (word == "(" and HAN.search(text)):
        return False
    inside_quotes = text.count('"') % 2 == 1
    return not (inside_quotes and '"' in (last, word))
