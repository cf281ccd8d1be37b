"""One person's learned messages, as a text that is searched as they type.

It is small enough to search afresh on each key, so no counts are kept beside it. A line reads:
newline, id, space, units, then a tab before each spelling, which is its slot, a unit separator and its form.
"""

from core.text.cut import Cut
from core.text.units import END, join, stretch_units, stretches

_PHRASE_BYTES = 120
_END = END.encode()


def history_line(id: str, cut: Cut) -> str:
    units = "".join(join([*stretch_units(stretch), END]) for stretch in stretches(cut.keys))
    # A space would let a spelling be found as a unit.
    spellings = "".join(f"\t{slot}\x1f{form}" for slot, form in cut.spellings if " " not in slot)
    return f"\n{id} {units}{spellings}\t"


def continuations(history: bytes, context: str, prefix: str, limit: int) -> list[list[str]]:
    """The units that followed the context and began with the prefix, latest first."""
    needle = f" {context}{prefix}".encode()
    skip = len(needle) - len(prefix.encode())
    found = []
    at = history.rfind(needle)
    while at >= 0 and limit:
        text, end, _ = history[at + skip : at + skip + _PHRASE_BYTES].partition(_END)
        if text > b" ":  # not an end, a start or the spellings
            found.append((text + end if end else text.rpartition(b" ")[0]).decode().split(" "))
        limit -= 1
        at = history.rfind(needle, 0, at + len(needle) - 1)
    return found


def latest_spelling(history: bytes, key: str) -> str | None:
    needle = f"\t{key}\x1f".encode()
    at = history.rfind(needle)
    return None if at < 0 else history[at + len(needle) : history.index(b"\t", at + 1)].decode()
