"""One person's learned messages, as a text that is searched as they type.

It is small enough to search afresh on each key, so no counts are kept beside it. A line reads:
newline, id, space, units, then a tab before each spelling, which is its headword, a unit separator and its form.
"""

from collections.abc import Iterator

from core.text.cut import Cut
from core.text.units import END, join, stretch_units, stretches

_PHRASE_BYTES = 120
_END = END.encode()


def history_line(id: str, cut: Cut) -> str:
    units = "".join(join([*stretch_units(stretch), END]) for stretch in stretches(cut.keys))
    # A space would let a spelling be found as a unit.
    spellings = "".join(f"\t{headword}\x1f{form}" for headword, form in cut.spellings if " " not in headword)
    return f"\n{id} {units}{spellings}\t"


def continuations(history: bytes, contexts: list[str], prefix: str, limit: int) -> Iterator[list[tuple[str, ...]]]:
    """For ever longer contexts, until one has none: the latest paths that followed it and began with the prefix."""
    start = prefix.encode()
    paths: dict[int, tuple[str, ...]] = {}  # by where they begin
    places: list[int] | None = None
    for text in contexts:
        context = f" {text}".encode()
        if places is None or len(places) == limit:
            places = _latest(history, context, start, limit)
        else:  # all the places of the shorter context are known, and these are among them
            places = [at for at in places if history.endswith(context, 0, at)]
        for at in places:
            if at not in paths:
                paths[at] = _path(history[at : at + _PHRASE_BYTES])
        if not (found := [paths[at] for at in places if paths[at]]):
            return
        yield found


def _latest(history: bytes, context: bytes, start: bytes, limit: int) -> list[int]:
    needle = context + start
    places: list[int] = []
    at = history.rfind(needle)
    while at >= 0:
        places.append(at + len(context))
        at = history.rfind(needle, 0, at + len(needle) - 1) if len(places) < limit else -1
    return places


def _path(text: bytes) -> tuple[str, ...]:
    text, end, _ = text.partition(_END)
    if text <= b" ":  # an end, a start or the spellings
        return ()
    return tuple((text + end if end else text.rpartition(b" ")[0]).decode().split(" "))


def latest_spelling(history: bytes, key: str) -> str | None:
    needle = f"\t{key}\x1f".encode()
    at = history.rfind(needle)
    return None if at < 0 else history[at + len(needle) : history.index(b"\t", at + 1)].decode()
