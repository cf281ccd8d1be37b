"""Units: the steps in which text is predicted.

Chinese has no spaces, and its cut into words moves as one types, so its unit is the character.
Elsewhere it is the token.
"""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

from core.text.folding import HAN_RANGES

# The tokeniser drops control characters, so nobody can type these.
START = "\x01"
GAP = "\x02"
END = "\x03"

_UNIT = re.compile(f"[{HAN_RANGES}]|[^{HAN_RANGES}]+")


@lru_cache(maxsize=1 << 16)
def units_of(key: str) -> tuple[str, ...]:
    return tuple(_UNIT.findall(key))


def to_units(keys: Iterable[str]) -> list[str]:
    return [unit for key in keys for unit in units_of(key)]


def join(units: Iterable[str]) -> str:
    """Ends each unit with a space, so that a string prefix is a prefix in whole units."""
    return " ".join(units) + " "


def stretches(keys: Iterable[str]) -> list[list[str]]:
    """Splits a line's keys at its secrets. Each stretch opens with what stood before it: the start, or a gap."""
    found = [[START]]
    for key in keys:
        if key:
            found[-1].append(key)
        else:
            found.append([GAP])
    return found


def stretch_units(stretch: list[str]) -> list[str]:
    """The start counts twice, so that a line's first unit has two before it like any other."""
    return [START, START, *to_units(stretch[1:])] if stretch[0] == START else to_units(stretch[1:])


def detail_masks(keys: Iterable[str], details: Container[int]) -> list[int]:
    """For each stretch, a number whose bit n is set if its unit n is part of one of the tokens at these places."""
    masks, at = [0], 2  # after the doubled START
    for place, key in enumerate(keys):
        if not key:
            masks.append(at := 0)
            continue
        length = len(units_of(key))
        if place in details:
            masks[-1] |= (1 << length) - 1 << at
        at += length
    return masks
