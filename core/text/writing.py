"""Writes predicted units as a person would: spelling, capitals, spaces and the width of punctuation."""

import re
from collections.abc import Mapping, Sequence

from core.text import chinese
from core.text.cut import SENTENCE_ENDS, mark_headword
from core.text.folding import HAN, HAN_RANGES, is_han, is_word
from core.text.spelling import Forms, usual_spelling
from core.text.tail import Tail
from core.text.units import START

CLOSING = frozenset([*".,!?;:)]}%”'/…。、》」』】", "..", "...", "……"])
_OPENING = frozenset("([{“/@#$£€¥")
_WIDE = {mark: chr(ord(mark) + 0xFEE0) for mark in "!(),:;?"}
_SHOUTED = re.compile(r"\b[A-Z]{2,},? [A-Z]{2,},? $")
_WORD_CONTEXT = 6
_HAN_START, _HAN_END = re.compile(f"[{HAN_RANGES}]{{1,4}}"), re.compile(f"[{HAN_RANGES}]+$")
_UNSPACED = re.compile(f"[{HAN_RANGES}\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")


def headwords(tail: Tail, units: Sequence[str]) -> list[str]:
    """Where each unit's spelling is kept; empty for a unit that is only written one way."""
    in_chinese = tail.has_chinese or any(map(is_han, units))
    return [
        mark_headword(previous, unit)
        if in_chinese and unit in _WIDE
        else unit
        if is_word(unit) and not is_han(unit)
        else ""
        for previous, unit in zip([tail.units[-1] if tail.units else START, *units], units, strict=False)
    ]


def write(tail: Tail, units: Sequence[str], headwords: Sequence[str], forms: Mapping[str, Forms]) -> str:
    """The text that takes the place of the half-typed word, with any space that it needs before it."""
    before = tail.text.removesuffix(tail.replaces)
    text = before
    previous = tail.words[-1]
    for index, (unit, headword) in enumerate(zip(units, headwords, strict=True)):
        if not headword:
            word = unit
        elif headword != unit:
            counted = forms[headword].counts
            word = counted[0][0] if counted else _WIDE[unit] if _UNSPACED.match(text[-1:]) else unit
        else:
            word = usual_spelling(unit, forms[unit])
            if tail.replaces and not index:
                word = _in_typed_case(word, tail.replaces, before)
            elif (previous == START or previous in SENTENCE_ENDS) and word.islower() and not HAN.search(text):
                word = word[0].upper() + word[1:]
        if (index or not tail.replaces) and _needs_space(text, word):
            text += " "
        text += word
        previous = unit
    return text[len(before) :].rstrip()


def begun_word(tail: Tail, text: str) -> str:
    """The typed part of a Chinese word that the text goes on with, so that the word can be shown whole."""
    typed, added = _HAN_END.search(tail.text[-_WORD_CONTEXT:]), _HAN_START.match(text)
    if not (typed and added):
        return ""
    left = typed[0]
    for word in chinese.cut(left + added[0]):
        if len(word) > len(left):
            break
        left = left[len(word) :]
    return left


def _in_typed_case(word: str, typed: str, before: str) -> str:
    """A word's own capitals win. Otherwise the typist's do."""
    if typed.isupper() and (len(typed) > 1 or _SHOUTED.search(before)):
        return word.upper()
    return word[0].upper() + word[1:] if typed[0].isupper() and word.islower() else word


def _needs_space(text: str, word: str) -> bool:
    last = text[-1:]
    if not last or last.isspace() or last in _OPENING or word.rstrip() in CLOSING:
        return False
    if (not (last + word).isascii() and _UNSPACED.search(last + word[:1])) or (word == "(" and HAN.search(text)):
        return False
    return not ('"' in (last, word) and text.count('"') % 2 == 1)  # none just inside quotes
