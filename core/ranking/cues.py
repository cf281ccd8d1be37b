"""Cues: what a reply is found by. They are the units and pairs of units of the two turns before it, as short hashes.

A detail stands only as "a number" or "a name", so no cue tells who was speaking, or about what order.
"""

import re
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from core.ranking.details import details_of, is_number
from core.text.cut import Cut, cut_line
from core.text.secrets import secret_spans
from core.text.turns import CONTEXT_TURNS, Turn
from core.text.units import END, START, units_of

CUE_CHARS = 5
CONTEXT_CHARS = 2000
_CUE = re.compile("." * CUE_CHARS)
_TURN_WEIGHTS = 1.0, 0.6  # of the last turn, and the one before
_MOST_UNITS = 80  # of one turn


class Said(NamedTuple):
    """A turn, cut into tokens."""

    mine: bool
    cut: Cut
    details: tuple[int, ...]


def latest(turns: Sequence[Turn], count: int = CONTEXT_TURNS) -> tuple[Turn, ...]:
    """As much as is read of a conversation: the rest is cut from its old end."""
    kept: list[Turn] = []
    room = CONTEXT_CHARS
    for mine, text in reversed(turns[-count:]):
        kept.append(Turn(mine, text if len(text) <= room else _ending(text, room)))
        if (room := room - len(text)) <= 0:
            break
    return tuple(turn for turn in reversed(kept) if turn.text.strip())


@lru_cache(maxsize=16)  # An import meets each turn twice: as the last, and as the one before.
def read_turn(turn: Turn, custom_words: tuple[str, ...] = ()) -> Said:
    cut = cut_line(" ".join(turn.text.split()), custom_words)
    return Said(turn.mine, cut, details_of(cut, custom_words))


def cues_of(turns: Sequence[Turn]) -> dict[str, float]:
    """Each with its weight. Custom words play no part, so a rebuild leaves cues as they are."""
    cues: dict[str, float] = {}
    for weight, turn in zip(_TURN_WEIGHTS, reversed(latest(turns, len(_TURN_WEIGHTS))), strict=False):
        units = _plain_units(read_turn(turn))[-_MOST_UNITS:]
        for gram in *zip(units), *pairwise([START, *units, END]):
            cues.setdefault(_cue(turn.mine, *gram), weight)
    return cues


def pack_cues(turns: Sequence[Turn]) -> str:
    """Sorted, which also hides the order of the words."""
    return "".join(sorted(cues_of(turns)))


def unpack_cues(packed: str) -> list[str]:
    return _CUE.findall(packed)


def _plain_units(said: Said) -> list[str]:
    units: list[str] = []
    for place, key in enumerate(said.cut.keys):
        if key and place not in said.details:
            units += units_of(key)
        elif units[-1:] != [kind := "<name>" if key and not is_number(key) else "<number>"]:
            units.append(kind)
    return units


@lru_cache(maxsize=1 << 14)
def _cue(mine: bool, *gram: str) -> str:
    checksum = crc32(" ".join(("me" if mine else "them", *gram)).encode())
    return urlsafe_b64encode(checksum.to_bytes(4)).decode()[:CUE_CHARS]


def _ending(text: str, chars: int) -> str:
    """Never starts inside a secret: half of a secret might not look like one."""
    ending = text[-2 * chars - 200 :]
    start = len(ending) - chars
    return ending[next((end for begin, end in secret_spans(ending) if begin < start < end), start) :]
