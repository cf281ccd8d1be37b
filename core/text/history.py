"""Lines as one text that is searched as somebody types: their own messages, the conversation, or similar replies.

It is small enough to search afresh on each key, so no counts are kept beside it. A line reads: newline, id, space,
units, then a tab before each spelling, which is its headword, a unit separator and its form. A line of a known
conversation ends with that conversation's digest and a mask of its details, each after a record separator.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache

from core.text.cut import Cut
from core.text.folding import is_han
from core.text.units import END, detail_masks, join, stretch_units, stretches

_PHRASE_BYTES = 120
_END = END.encode()

Sighting = tuple[tuple[str, ...], str, int]
"""The units that followed a context, the conversation that they are from if it matters, and a mask of their details."""


def history_line(id: str, cut: Cut, voice: str = "", details: Collection[int] = ()) -> str:
    parts = [[*stretch_units(stretch), END] for stretch in stretches(cut.keys)]
    # A space would let a spelling be found as a unit.
    spellings = "".join(f"\t{headword}\x1f{form}" for headword, form in cut.spellings if " " not in headword)
    mask = 0
    for units, its_mask in (
        zip(reversed(parts), reversed(detail_masks(cut.keys, details)), strict=True) if details else ()
    ):
        mask = mask << len(units) | its_mask
    return f"\n{id} {''.join(map(join, parts))}{spellings}\t" + (f"\x1e{voice}\x1e{mask:x}" if voice or mask else "")


def continuations(
    history: bytes, contexts: list[str], prefix: str, limit: int, seen: dict[int, Sighting] | None = None
) -> Iterator[dict[int, Sighting]]:
    """For ever longer contexts, until one has none: the latest sightings that began with the prefix, by their place.

    A sighting's mask starts one unit early, at the context's last. `seen` keeps sightings for later searches.
    """
    start, seen = prefix.encode(), {} if seen is None else seen
    is_marked = b"\x1e" in history
    places: list[int] | None = None
    for text in contexts:
        context = f" {text}".encode()
        if places is None or len(places) == limit:
            places = _latest(history, context, start, limit)
        else:  # all the places of the shorter context are known, and these are among them
            places = [at for at in places if history.endswith(context, 0, at)]
        for at in places:
            if at not in seen:
                path = _path(history[at : at + _PHRASE_BYTES])
                seen[at] = (path, *_marks(history, at)) if is_marked else (path, "", 0)
        if not (found := {at: seen[at] for at in places if seen[at][0]}):
            return
        yield found


def without_details(path: tuple[str, ...], details: int, is_begun: bool) -> tuple[str, ...]:
    """Cuts a path before its first detail, but for one that the typist has begun. `details` starts one unit early."""
    for at, unit in enumerate(path):
        goes_on = is_han(unit) and details >> at & 1
        if details >> at + 1 & 1 and not (goes_on or (is_begun and not at)):
            return path[:at]
    return path


def _marks(history: bytes, at: int) -> tuple[str, int]:
    end = history.find(b"\n", at)
    if end < 0:
        end = len(history)
    if (start := history.find(b"\x1e", at, end)) < 0:
        return "", 0
    voice, mask = _read_marks(history[start + 1 : end])
    return voice, mask and mask << 1 >> history.count(b" ", history.rfind(b"\n", 0, at), at) - 1


@lru_cache(maxsize=1 << 13)
def _read_marks(marks: bytes) -> tuple[str, int]:
    voice, mask = marks.decode().split("\x1e")
    return voice, int(mask, 16)


def _latest(history: bytes, context: bytes, start: bytes, limit: int) -> list[int]:
    needle = context + start
    places: list[int] = []
    at = history.rfind(needle)
    while at >= 0:
        places.append(at + len(context))
        at = history.rfind(needle, 0, at + len(needle) - 1) if len(places) < limit else -1
    return places


@lru_cache(maxsize=1 << 13)  # The keys of one word meet the same paths again.
def _path(text: bytes) -> tuple[str, ...]:
    text, end, _ = text.partition(_END)
    if text <= b" ":  # an end, a start or the spellings
        return ()
    return tuple((text + end if end else text.rpartition(b" ")[0]).decode().split(" "))


def latest_spelling(history: bytes, key: str) -> str | None:
    needle = f"\t{key}\x1f".encode()
    at = history.rfind(needle)
    return None if at < 0 else history[at + len(needle) : history.index(b"\t", at + 1)].decode()
