"""The one tokeniser, for Chinese, English and mixed lines."""

import re
from functools import lru_cache
from typing import NamedTuple

import regex

from core.text import chinese
from core.text.folding import APOSTROPHES, HAN, HAN_RANGES, fold
from core.text.secrets import LONGEST_WORD, secret_spans
from core.text.sentence import INVISIBLE

# Joiners count only inside an emoji or a script that needs them, not in Chinese or English.
_IGNORED = re.compile(
    f"[{INVISIBLE}\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]"
    f"|(?<![^\\s!-\u024f{HAN_RANGES}])[\u200c\u200d]+|(?<=[{HAN_RANGES}])[\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_LETTERS = rf"[[\p{{L}}\p{{N}}]--[{HAN_RANGES}]][[\p{{L}}\p{{N}}\p{{M}}]--[{HAN_RANGES}]]*"
_PIECE = regex.compile(
    rf"[{HAN_RANGES}]{{1,200}}"  # jieba is superlinear on longer runs
    r"|(?:[A-Za-z]\.){2,}"  # U.S., p.m.
    rf"|(?:[$£€¥＄￥](?=\d))?{_LETTERS}(?:(?:[{APOSTROPHES}&-]|(?<=\d)[.,:．：](?=\d)){_LETTERS})*"
    r"(?:(?<=[A-Za-z])(?:\+\+|#))?"  # C++, C#
    r"|\.{2,}|…+|—+"
    r"|[\U0001f1e6-\U0001f1ff]{1,2}"  # flags, on which \X is quadratic
    r"|(?![\s\x1c-\x1f])\X",
    regex.VERSION1,
)


class Token(NamedTuple):
    text: str  # as typed
    key: str  # as counted; empty for a secret, which leaves a gap


def tokenise(text: str, custom_words: tuple[str, ...] = ()) -> list[Token]:
    text = visible(text)
    tokens: list[Token] = []
    done = 0
    for start, end in secret_spans(text):
        tokens += _split_custom(text[done:start], custom_words)
        tokens.append(Token(text[start:end], ""))
        done = end
    return tokens + _split_custom(text[done:], custom_words)


def tokenise_with_secrets(text: str, custom_words: tuple[str, ...] = ()) -> list[Token]:
    """For text that is never stored: what looks like a secret is cut like the rest, and every token has a key."""
    return [Token(token.text, token.key or token.text) for token in _split_custom(visible(text), custom_words)]


def visible(text: str) -> str:
    return text if text.isascii() and text.isprintable() else _IGNORED.sub("", text)


def _split_custom(text: str, custom_words: tuple[str, ...]) -> list[Token]:
    """Takes out a model's own words first, as jieba's dictionary is shared by the whole process."""
    if not custom_words:
        return _split(text)
    tokens: list[Token] = []
    for index, part in enumerate(_custom_pattern(custom_words).split(text)):
        tokens += [_token(part)] if index % 2 else _split(part)
    return tokens


def _split(text: str) -> list[Token]:
    if text.isascii():
        return list(map(_token, _PIECE.findall(text)))
    tokens: list[Token] = []
    for part in text.split():  # so that no combining mark joins a space
        for piece in _PIECE.findall(part):
            tokens += map(_token, chinese.cut(piece) if HAN.match(piece) else [piece])
    return tokens


def _token(piece: str) -> Token:
    """A piece may be as long as its text, so only short ones are cached. Other caches see keys, which are short."""
    return _cached_token(piece) if len(piece) <= LONGEST_WORD else _new_token(piece)


def _new_token(piece: str) -> Token:
    key = fold(piece)
    return Token(piece, key if len(key) <= LONGEST_WORD else "")


_cached_token = lru_cache(maxsize=1 << 16)(_new_token)


@lru_cache(maxsize=64)
def _custom_pattern(custom_words: tuple[str, ...]) -> re.Pattern[str]:
    """Longest first, and never part of a Latin word."""
    inside_word = "(?<=[A-Za-z0-9])[A-Za-z0-9]"
    words = "|".join(map(re.escape, sorted(custom_words, key=len, reverse=True)))
    return re.compile(f"(?!{inside_word})({words})(?!{inside_word})", re.IGNORECASE)
