"""Words that are one slip away from what was typed: a swapped, missing, extra or wrong letter."""

from functools import lru_cache
from string import ascii_lowercase

from core.ranking.wordlists import english_words

SHORTEST = 3
SLIP_CHANCE = 0.003  # of one given slip, against typing the word rightly
_COMMON = 1e-5  # a prefix with this share of listed English is taken as meant
_LISTED_WORDS = 6


def may_be_typo(prefix: str) -> bool:
    listed = english_words()
    return len(prefix) >= SHORTEST and prefix.isalpha() and listed.count_with(prefix) < _COMMON * listed.total


def slip_chance(typed: str, word: str) -> float:
    """How likely one who meant the word is to have typed this. A whole word is likelier than the start of one."""
    if word.startswith(typed):
        return 0.0
    at = next((index for index, pair in enumerate(zip(typed, word, strict=False)) if pair[0] != pair[1]), len(word))
    meant = word[at:]
    swapped = typed[at + 1 : at + 2] + typed[at] + typed[at + 2 :]
    readings = [swapped, meant[:1] + typed[at:], typed[at + 1 :], meant[:1] + typed[at + 1 :]]
    if meant in readings:
        return SLIP_CHANCE
    return SLIP_CHANCE / 4 if any(map(meant.startswith, readings)) else 0.0


@lru_cache(maxsize=1 << 10)
def listed_near(typed: str) -> dict[str, float]:
    """The listed words within one slip, each with its share of English."""
    listed = english_words()
    starts = set()
    for at in range(len(typed)):
        head, rest = typed[:at], typed[at:]
        if not listed.span(head):
            break
        starts |= {head + rest[1:], head + rest[1:2] + rest[0] + rest[2:]}
        starts |= {head + letter + end for letter in ascii_lowercase for end in (rest, rest[1:])}
    found: dict[str, int] = {}
    for start in filter(listed.span, starts):
        found |= listed.complete(start, _LISTED_WORDS)[0]
    return {word: count / listed.total for word, count in found.items()}
