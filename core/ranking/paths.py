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
    guarded: dict[str, list[Sighting]] = {}
    for sighting in sightings:
        if not (path := sighting[0]) or path[0] == END:
            continue
        if not (sighting[1] and agreement):
            times[path] = times.get(path, 0) + 1
        elif path[0] in guarded:
            guarded[path[0]].append(sighting)
        else:
            guarded[path[0]] = [sighting]
    counts: dict[str, int] = {}
    paths: dict[str, list[Path]] = {}
    for path, count in times.items():
        if (first := path[0]) in counts:
            counts[first] += count
            paths[first].append((path, count, None))
        else:
            counts[first], paths[first] = count, [(path, count, None)]
    for first, group in guarded.items():
        if len(group) > 1 and (agreed := _agreed_paths(group, agreement)):
            counts[first] = counts.get(first, 0) + len(group)
            paths[first] = paths.get(first, []) + agreed
    return counts, paths


def _agreed_paths(sightings: list[Sighting], agreement: int) -> list[Path]:
    witnesses: dict[tuple[str, ...], Witnesses] = {}
    times: dict[tuple[str, ...], int] = {}
    for path, voice, details in sightings:
        if known := witnesses.get(path):
            known.voices.add(voice)
            known.details |= details
            times[path] += 1
        else:
            witnesses[path], times[path] = Witnesses({voice}, details), 1
    is_agreed = agree(witnesses.values(), 0, agreement)
    return list(zip(times, times.values(), witnesses.values(), strict=True)) if is_agreed else []
