"""Reads the text before the caret."""

import re
from typing import NamedTuple

from core.text.folding import APOSTROPHES, HAN, fold, is_han, is_word
from core.text.tokens import Token, tokenise, visible
from core.text.units import GAP, stretch_units, stretches

TAIL_CHARS = 100

_LINE_BREAK = re.compile("[\n\r\x0b\x0c\x85\u2028\u2029]")
# A word may go on after these: didn', check-, 5:, $
_OPEN_ENDED = re.compile(rf"(?:\w[{APOSTROPHES}-]|\d[.:]|[$£€¥])$")


class Tail(NamedTuple):
    text: str
    words: list[str]  # the keys before any half-typed word, opened by START or GAP
    units: list[str]  # the same in units
    prefix: str  # the key of a half-typed word that is not Chinese
    replaces: str  # that word as typed

    @property
    def spaced(self) -> bool:
        return self.text[-1:].isspace()

    @property
    def has_chinese(self) -> bool:
        return not self.text.isascii() and HAN.search(self.text) is not None

    @property
    def in_chinese(self) -> bool:
        """Whether the caret follows a Han character, whose word may be finished or not."""
        return not self.prefix and is_han(self.words[-1])

    def finished(self) -> "Tail":
        """The same text, with its half-typed word taken as whole."""
        return Tail(self.text, [*self.words, self.prefix], [*self.units, self.prefix], "", "")


def read_tail(text: str, custom_words: tuple[str, ...] = ()) -> Tail | None:
    """None inside a secret, where nothing should be offered."""
    line = _LINE_BREAK.split(text[-TAIL_CHARS - 1 :])[-1]
    tokens = tokenise(line, custom_words)
    half_typed = ""
    if tokens and not (shown := visible(line))[-1].isspace():
        if not tokens[-1].key:
            return None
        half_typed = _take_half_typed(shown, tokens)
    words = stretches([token.key for token in tokens])[-1]
    if len(line) > TAIL_CHARS and len(words) == len(tokens) + 1:
        words = [GAP, *words[2:]]  # the first token may have been cut short
    return Tail(line, words, stretch_units(words), fold(half_typed), _as_typed(line, half_typed))


def _take_half_typed(line: str, tokens: list[Token]) -> str:
    last = tokens[-1]
    if is_word(last.key):
        return "" if is_han(last.key[-1]) else tokens.pop().text
    if not _OPEN_ENDED.search(line[-2:]):
        return ""
    if last.key in "$£€¥":
        return tokens.pop().text
    if len(tokens) < 2 or not is_word(tokens[-2].key) or is_han(tokens[-2].key[-1]):
        return ""
    del tokens[-1]
    return tokens.pop().text + last.text


def _as_typed(line: str, word: str) -> str:
    """The end of the line that shows as this word, invisible characters included."""
    length = len(word)
    while length < len(line) and word and visible(line[-length:]) != word:
        length += 1
    return line[len(line) - length :]
