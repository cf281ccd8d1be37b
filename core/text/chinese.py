"""Cuts a run of Han characters into words."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate


def cut(run: str) -> list[str]:
    """Cuts a simplified copy, as jieba knows little traditional text, and returns the words as they were written."""
    simplified = simplify(run)
    words = _jieba()(simplified)
    if simplified == run:
        return words
    characters = iter(run)
    return ["".join(next(characters) for _ in word) for word in words]


def splits_word(before: str, after: str) -> bool:
    """Whether these two runs meet inside a word."""
    return len(before) not in accumulate(map(len, cut(before + after)))


def simplify(run: str) -> str:
    return "".join(map(_simplify, run))


@cache
def _simplify(character: str) -> str:
    simplified = _converter()(character)
    return simplified if len(simplified) == 1 else character


# Both load a dictionary, which a command that cuts no Chinese need not wait for.
@cache
def _jieba() -> Callable[[str], list[str]]:
    import rjieba  # jieba's algorithm and dictionary, compiled

    return rjieba.cut


@cache
def _converter() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2s").convert
