"""A source: the counts of what came next in one kind of context, and the paths along which the text went on."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from core.ranking.features import SourceName
from core.ranking.guard import Witnesses, agree
from core.text.history import Sighting
from core.text.units import END

Path = tuple[Sequence[str], int, Witnesses | None]
"""A way that the text went on: its units, how many times over it counts, and if it is guarded, who had it."""
Counted = tuple[dict[str, int], dict[str, list[Path]]]


class Source(Struct, frozen=True):
    counts: dict[str, int]  # of the next unit
    seen: int  # how often the context was seen
    matched: int  # how much of that the prefix leaves, or how many kinds of word
    paths: dict[str, list[Path]]  # the same counts, with the units that came after
    order: int = 0  # the units of context that the paths matched
    # Whether its paths count as evidence for a phrase. They do not if a shorter context has counted the same text.
    is_new_text: bool = False


Sources = dict[SourceName, Source]


def by_first_unit(sightings: Iterable[Sighting], agreement: int = 0) -> Counted:
    """Leaves out the guarded sightings whose first unit too few agree on. Later units are judged as a phrase grows."""
    times: dict[tuple[str, ...], int] = {}
    guarded: dict[str, dict[tuple[str, ...], list[Sighting]]] = {}
    for sighting in sightings:
        path, voice, _ = sighting
        if not path or path[0] == END:
            continue
        if voice and agreement:
            guarded.setdefault(path[0], {}).setdefault(path, []).append(sighting)
        else:
            times[path] = times.get(path, 0) + 1
    found: list[Path] = [(path, count, None) for path, count in times.items()]
    for group in guarded.values():
        if len(group) > 1 or len(next(iter(group.values()))) > 1:
            witnesses = list(map(_witnesses, group.values()))
            if agree(witnesses, 0, agreement):
                found += zip(group, map(len, group.values()), witnesses, strict=True)
    counts: dict[str, int] = {}
    paths: dict[str, list[Path]] = {}
    for entry in found:
        if (first := entry[0][0]) in counts:
            counts[first] += entry[1]
            paths[first].append(entry)
        else:
            counts[first], paths[first] = entry[1], [entry]
    return counts, paths


def _witnesses(sightings: list[Sighting]) -> Witnesses:
    voices, details = set(), 0
    for _, voice, mask in sightings:
        voices.add(voice)
        details |= mask
    return Witnesses(voices, details)
