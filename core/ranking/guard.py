"""The guard: text from conversations is offered only as far as several of them agree on it.

A voice is whoever vouches for some text: a conversation, or the place that a visitor teaches from. The store counts
voices, and this module decides what they allow. `agreement` is how many conversations a model asks for; a detail needs
one more, and 0 lifts the guard.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from core.text.history import Sighting

# What opens the tag at the end of a run. Approved text has no tag.
GUARDED, VISITOR, WITHHELD = "\x1f", "\x1e", "\x1d"
TAG_VOICE_CHARS = 5
# Where the model has this many sightings of its own, a visitor's repeats count once.
WELL_KNOWN = 10


class Provenance(NamedTuple):
    """Where the count of a word or a pair comes from. write.lua keeps all but the first, in this order."""

    total: int
    guarded: int  # how much of the total is from guarded text
    conversations: int  # how many different ones that text is from
    as_detail: int  # how often it was, or held, a detail there
    from_visitors: int
    visitors: int  # how many different ones


class Witnesses(Struct, gc=False):
    """The conversations that had a guarded path."""

    voices: set[str]
    details: int  # bit n is set if the path's unit n is part of a detail


def agree(witnesses: Iterable[Witnesses], depth: int, agreement: int) -> bool:
    """Whether paths that share their units up to `depth` may be offered that far."""
    voices: set[str] = set()
    details = 0
    for each in witnesses:
        voices |= each.voices
        if len(voices) > agreement:
            return True
        details |= each.details
    return len(voices) >= agreement + (details >> depth & 1) or not agreement


@lru_cache(maxsize=1 << 14)
def admitted(provenance: str, agreement: int, caps_visitors: bool = False) -> int:
    """How much of a count may be used. `provenance` is as Redis gives it: the numbers, with spaces between."""
    known = Provenance(*map(int, provenance.split()))
    is_agreed = known.conversations >= agreement + bool(known.as_detail) or not agreement
    repeats = known.from_visitors - known.visitors if caps_visitors else 0
    return known.total - repeats - (0 if is_agreed else known.guarded)


def admit_words(counts: dict[str, int], provenance: dict[str, str], agreement: int, seen: int = 0) -> dict[str, int]:
    """`seen` is how often their context was, where visitors' repeats are to be capped."""
    if not provenance:
        return counts
    caps = seen >= WELL_KNOWN and seen - sum(map(_from_visitors, provenance.values())) >= WELL_KNOWN
    allowed = dict(counts)
    for word, told in provenance.items():
        if (most := admitted(told, agreement, caps)) <= 0:
            del allowed[word]
        elif most < allowed[word]:
            allowed[word] = most
    return allowed


@lru_cache(maxsize=1 << 14)
def _from_visitors(provenance: str) -> int:
    return Provenance(*map(int, provenance.split())).from_visitors


def read_runs(runs: Sequence[str], context_units: int, caps_visitors: bool = False) -> list[Sighting]:
    """What followed the context in each run. Only a guarded sighting keeps its voice."""
    found: list[Sighting] = []
    heard: set[tuple[str, ...]] = set()
    for run in runs:
        *path, tag = run.split(" ")[context_units:] or [""]
        kind, voice = tag[:1], tag[1 : 1 + TAG_VOICE_CHARS]
        if kind == GUARDED:
            details = int(tag[1 + TAG_VOICE_CHARS :].partition("\t")[0] or "0", 16)
            found.append((tuple(path), voice, details >> context_units))
        elif kind == VISITOR and caps_visitors:
            if (said := (voice, *path[:1])) not in heard:
                heard.add(said)
                found.append((tuple(path), "", 0))
        elif kind != WITHHELD:
            found.append((tuple(path), "", 0))
    return found
