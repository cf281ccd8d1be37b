"""Grows the likely next units into phrases, along the paths that the sources saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from math import exp, log
from operator import mul

from core.ranking.evidence import Evidence
from core.ranking.mixture import Mixture
from core.ranking.weights import fitted
from core.ranking.wordlists import chinese_words
from core.text.folding import is_han, is_word
from core.text.units import END

MOST_STEPS = 24
_LEAST_SHARE = 0.15
_LEAST_PROBABILITY = 0.015
_LIKELY = 0.5

# A path, the probability that it carries, the units of context that it matched, and how many sightings it adds.
Strand = tuple[Sequence[str], float, int, int]
# A unit that may follow, its strands, the probability that they carry, and the features that tell how far to trust it.
Step = tuple[str, list[Strand], float, tuple[float, ...]]


@dataclass(slots=True, eq=False)
class Phrase:
    units: tuple[str, ...]
    probability: float
    parent: "Phrase | None" = None
    sequel: tuple[str, ...] = ()  # the next unit or two, where each is more likely than not


def strands_of(mixture: Mixture, firsts: Sequence[str]) -> dict[str, list[Strand]]:
    strands: dict[str, list[Strand]] = {unit: [] for unit in firsts}
    for _, (counts, _, _, paths, order, fresh), each, once in mixture.shares:
        for first in paths.keys() & strands.keys():
            weight = each + once / counts[first]
            strands[first] += [(path, weight * count, order, fresh and count) for path, count in paths[first]]
    return strands


def steps(strands: list[Strand], units: tuple[str, ...], mass: float, evidence: Evidence) -> list[Step]:
    depth, last = len(units), units[-1]
    groups: dict[str, list[Strand]] = {}
    weights: dict[str, float] = {}
    sightings = 0
    for strand in strands:
        if len(strand[0]) > depth:
            sightings += strand[3]
            if (unit := strand[0][depth]) in groups:
                groups[unit].append(strand)
                weights[unit] += strand[1]
            else:
                groups[unit] = [strand]
                weights[unit] = strand[1]
    going_on = sum(weights.values())
    found: list[Step] = []
    for unit, weight in weights.items():
        if (share := weight / going_on) < _LEAST_SHARE or unit == END:
            continue
        support = order = 0
        for _, _, matched, fresh in groups[unit]:
            support += fresh
            if matched > order:
                order = matched
        doubt, backing, reach, han = log(1.03 - share), log(1 + support), log(order + depth), is_han(unit)
        features = (
            1.0, log(share), doubt, log(going_on / mass), log(mass),
            backing, backing * doubt, log(1 + sightings), support == 1, support == 0,
            reach, order == 0, han, han * reach, han * backing, han and _bond(last, unit),
            not is_word(unit), not is_word(last), unit[0].isdigit(), len(unit) > 4, len(last) > 4,
            log((evidence.repeats + 5) / (evidence.tokens + 100)), log(evidence.tokens + 100),
        )  # fmt: skip
        found.append((unit, groups[unit], weight, features))
    return found


def grow(mixture: Mixture, firsts: list[Phrase], evidence: Evidence) -> list[Phrase]:
    """The first units, which come likeliest first, and the phrases that follow from them. Parents precede children."""
    strands = strands_of(mixture, [first.units[0] for first in firsts])
    weights = fitted().step
    floor = max(_LEAST_PROBABILITY, firsts[-1].probability / 2 if firsts else 0)
    phrases = list(firsts)
    # First units go first, then the likeliest phrase. Even an unlikely Han character needs the rest of its word.
    wanted = [first for first in firsts if first.probability >= floor or is_han(first.units[0])]
    waiting = sorted((-1.0, first.units, first, strands[first.units[0]], first.probability) for first in wanted)
    for _ in range(MOST_STEPS + len(wanted)):
        if not waiting:
            break
        _, units, parent, group, mass = heappop(waiting)
        for unit, subgroup, weight, features in steps(group, units, mass, evidence):
            chance = 1 / (1 + exp(-sum(map(mul, weights, features))))
            if chance > _LIKELY or chance * parent.probability >= floor:
                phrase = Phrase((*units, unit), chance * parent.probability, parent)
                phrases.append(phrase)
                if phrase.probability >= floor:
                    heappush(waiting, (-phrase.probability, phrase.units, phrase, subgroup, weight))
                if chance > _LIKELY:
                    parent.sequel = (unit,)
                    if parent.parent and parent.parent.sequel == units[-1:]:
                        parent.parent.sequel += (unit,)
    return phrases


@lru_cache(maxsize=1 << 15)
def _bond(first: str, second: str) -> float:
    """How much of the first character's use as the start of a listed word goes on with the second."""
    listed = chinese_words()
    return (listed.count_with(first + second) / (listed.count_with(first) + 1)) ** 0.5  # type: ignore[no-any-return]
