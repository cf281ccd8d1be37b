"""Grows the likely next units into phrases, along the paths that the sources saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from math import exp, log
from operator import mul

from core.ranking.evidence import Evidence
from core.ranking.mixture import Mixture
from core.ranking.weights import fitted
from core.text.folding import is_han, is_word
from core.text.units import END

import os
MOST_STEPS = int(os.environ.get("STEPS", 30))
_LEAST_SHARE = 0.12

# A path, the probability that it carries, the units of context that it matched, and whether it is a sighting of its own.
Strand = tuple[Sequence[str], float, int, bool]


@dataclass(slots=True, eq=False)
class Phrase:
    units: tuple[str, ...]
    probability: float
    parent: "Phrase | None" = None


def strands_of(mixture: Mixture, firsts: Sequence[str]) -> dict[str, list[Strand]]:
    strands: dict[str, list[Strand]] = {unit: [] for unit in firsts}
    for _, (counts, _, _, paths, order, fresh), each, once in mixture.shares:
        for path, count in paths:
            if (first := path[0]) in strands:
                strands[first].append((path, (each + once / counts[first]) * count, order, fresh))
    return strands


def steps(
    strands: list[Strand], units: tuple[str, ...], mass: float, evidence: Evidence
) -> list[tuple[str, list[Strand], float, list[float]]]:
    """Each unit that may follow, with its strands, their mass, and the features that tell how far to trust it."""
    depth = len(units)
    groups: dict[str, list[Strand]] = {}
    going_on = 0.0
    sightings = 0
    for strand in strands:
        if len(strand[0]) > depth:
            groups.setdefault(strand[0][depth], []).append(strand)
            going_on += strand[1]
            sightings += strand[3]
    groups.pop(END, None)
    found = []
    for unit, group in groups.items():
        weight = 0.0
        support = order = 0
        for _, part, matched, fresh in group:
            weight += part
            support += fresh
            if matched > order:
                order = matched
        share = weight / going_on
        if share >= _LEAST_SHARE:
            han, last = is_han(unit), units[-1]
            repeats = log((evidence.repeats + 5) / (evidence.tokens + 100))
            features = [
                *(1.0, log(share), log(1.03 - share), log(going_on / mass), log(mass)),
                *(log(1 + support), log(1 + sightings), support == 1, support == 0, support == sightings),
                *(log(order + depth), log(depth), han, han * log(order + depth), han * log(1 + support)),
                *(not is_word(unit), not is_word(last), repeats, len(unit) > 4, len(last) > 4),
                *(log(1 + support) * log(1.03 - share), order == 0, log(evidence.tokens + 100), unit[0].isdigit()),
            ]
            found.append((unit, group, weight, features))
    return found


def grow(mixture: Mixture, firsts: list[Phrase], evidence: Evidence, floor: float) -> list[Phrase]:
    """The first units and the phrases that follow from them, likeliest first, down to a probability of `floor`."""
    strands = strands_of(mixture, [first.units[0] for first in firsts])
    weights = fitted().step
    phrases = list(firsts)
    waiting = [(-first.probability, first.units, first, strands[first.units[0]], first.probability) for first in firsts]
    for _ in range(MOST_STEPS):
        if not waiting:
            break
        _, units, parent, group, mass = heappop(waiting)
        for unit, subgroup, weight, features in steps(group, units, mass, evidence):
            probability = parent.probability / (1 + exp(-sum(map(mul, weights, features))))
            if probability >= floor:
                phrase = Phrase((*units, unit), probability, parent)
                phrases.append(phrase)
                heappush(waiting, (-probability, phrase.units, phrase, subgroup, weight))
    return phrases
