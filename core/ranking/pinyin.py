"""Chinese words that some letters may stand for, as full pinyin or as initials."""

import re
from functools import cache, lru_cache

import numpy as np

from core.ranking.wordlists import WordList, chinese_words
from core.text.folding import is_han, is_word
from core.text.tail import Tail
from core.text.units import START

_FIRST_LETTERS = "abcdefghjklmnopqrstwxyz"  # no syllable begins with i, u or v
_LETTERS = re.compile(f"[{_FIRST_LETTERS}][a-z']{{0,29}}")
_INITIAL, _FINAL = "(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw'])", "[aeiouv]++(?:ng?|r)?"
_PLAINLY_PINYIN = re.compile(f"{_INITIAL}?{_FINAL}(?:{_INITIAL}{_FINAL})*{_INITIAL}?|[^aeiouv]+")
_RAREST = 12
_LISTED_WORDS = 24


def warm_up() -> None:
    """Builds every letter's index, which takes a second or two."""
    for letter in _FIRST_LETTERS:
        _index(letter)


def may_be_pinyin(tail: Tail) -> bool:
    """Lower-case letters at the start of a line, or after Chinese text and its punctuation."""
    if not _LETTERS.fullmatch(tail.prefix) or not tail.replaces.islower():
        return False
    last_word = next(filter(is_word, reversed(tail.units)), "")
    return tail.words == [START] or is_han(last_word) or (last_word.isdigit() and any(map(is_han, tail.units)))


def is_plainly_pinyin(letters: str) -> bool:
    """Shaped like syllables, or like initials."""
    return len(letters) > 1 and _PLAINLY_PINYIN.fullmatch(letters) is not None


def spelling_chance(letters: str, word: str) -> float:
    """How likely one who meant the word is to have typed these letters. Most stop once every character has begun."""
    syllables = reading(word)
    full, initials = "".join(syllables), "".join(syllable[:1] for syllable in syllables)
    if full.startswith(letters):
        return 1.0 if full == letters else 0.3 if len(letters) > len(full) - len(syllables[-1]) else 0.1
    if initials.startswith(letters):
        return 0.3 if initials == letters else 0.03
    return 0.0


@lru_cache(maxsize=1 << 15)
def reading(word: str) -> tuple[str, ...]:
    """By the word, not its characters: 银行 is yin hang, and 行走 xing zou."""
    from pypinyin import lazy_pinyin  # its dictionaries take a while to load

    return tuple(lazy_pinyin(word))


@cache
def first_letters(character: str) -> frozenset[str]:
    """Of all its readings: a cheap test before a word is read."""
    from pypinyin import Style, pinyin

    return frozenset(pinyin(character, style=Style.FIRST_LETTER, heteronym=True)[0])


@lru_cache(maxsize=1 << 10)
def listed_for(letters: str) -> dict[str, float]:
    """The listed words that the letters may stand for, each with its share of Chinese."""
    index, total = _index(letters[0]), chinese_words().total
    entries = index.complete(letters, _LISTED_WORDS)[0] | index.complete(letters + " ", _LISTED_WORDS)[0]
    return {entry.partition(" ")[2]: count / total for entry, count in entries.items()}


@cache
def _index(letter: str) -> WordList:
    """Entries such as "pingguo 苹果" and "pg 苹果". Built for one letter at a time, as reading every word is slow."""
    entries: list[str] = []
    counts: list[int] = []
    for character, words in _common_words().items():
        if letter in first_letters(character):
            for word, count in words:
                syllables = reading.__wrapped__(word)
                entries += f"{''.join(syllables)} {word}", f"{''.join(syllable[0] for syllable in syllables)} {word}"
                counts += count, count
    return WordList(entries, np.array(counts, dtype=np.int64))


@cache
def _common_words() -> dict[str, list[tuple[str, int]]]:
    listed = chinese_words()
    by_first: dict[str, list[tuple[str, int]]] = {}
    for word, count in zip(listed.words, listed.counts.tolist(), strict=True):
        if count >= _RAREST and is_han(word):
            by_first.setdefault(word[0], []).append((word, count))
    return by_first
