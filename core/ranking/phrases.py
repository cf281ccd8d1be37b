"""Grows the likely next units into phrases, along the paths that the sources saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from math import exp, log
from operator import mul

from msgspec import Struct
from msgspec.structs import astuple

from core.ranking.evidence import Evidence
from core.ranking.features import ConversationFeatures, JointFeatures, SourceKind, StepFeatures
from core.ranking.guard import Witnesses, agree
from core.ranking.mixture import Mixture
from core.ranking.weights import fitted
from core.ranking.wordlists import chinese_words
from core.text.folding import is_han, is_word
from core.text.units import END

MOST_STEPS = 16
_LEAST_SHARE = 0.15
_LEAST_PROBABILITY = 0.015
_LIKELY = 0.5


class Strand(Struct, gc=False):
    """One way in which a source saw the text go on."""

    path: Sequence[str]
    weight: float  # the probability that it carries
    order: int  # the units of context that it matched
    sightings: int  # how many times it was seen, not counting those that another strand stands for
    kind: SourceKind
    witnesses: Witnesses | None  # if it is guarded


class Step(Struct):
    """A unit that may continue a phrase, with the strands that go on so."""

    unit: str
    strands: list[Strand]
    weight: float
    features: tuple[float, ...]  # in the order of `feature_names`


@dataclass(slots=True, eq=False)
class Phrase:
    units: tuple[str, ...]
    probability: float
    parent: "Phrase | None" = None
    sequel: tuple[str, ...] = ()  # the next unit or two, where each is more likely than not


def strands_of(mixture: Mixture, firsts: Sequence[str]) -> dict[str, list[Strand]]:
    strands: dict[str, list[Strand]] = {unit: [] for unit in firsts}
    for share in mixture.shares:
        source = share.source
        for first in source.paths.keys() & strands.keys():
            weight = share.each + share.once / source.counts[first]
            strands[first] += [
                Strand(path, weight * count, source.order, source.is_new_text and count, share.name[0], witnesses)
                for path, count, witnesses in source.paths[first]
            ]
    return strands


def steps(strands: list[Strand], units: tuple[str, ...], mass: float, evidence: Evidence, agreement: int) -> list[Step]:
    """The units that may follow the phrase `units`, whose strands carry the probability `mass`."""
    depth, last = len(units), units[-1]
    groups: dict[str, list[Strand]] = {}
    weights: dict[str, float] = {}
    sightings = 0
    for strand in strands:
        if len(strand.path) > depth:
            sightings += strand.sightings
            if (unit := strand.path[depth]) in groups:
                groups[unit].append(strand)
                weights[unit] += strand.weight
            else:
                groups[unit] = [strand]
                weights[unit] = strand.weight
    going_on = sum(weights.values())
    found: list[Step] = []
    for unit, weight in weights.items():
        if weight / going_on < _LEAST_SHARE or unit == END or not (group := _agreed(groups[unit], depth, agreement)):
            continue
        times = order = 0
        weight = turns = replies = guarded = 0.0
        for strand in group:
            times += strand.sightings
            weight += strand.weight
            if strand.kind == "replies":
                replies += strand.weight
            elif strand.kind in ("turns", "mention"):
                turns += strand.weight
            if strand.witnesses:
                guarded += strand.weight
            if strand.order > order:
                order = strand.order
        if (share := weight / going_on) < _LEAST_SHARE:
            continue
        doubt, support, length, han = log(1.03 - share), log(1 + times), log(order + depth), is_han(unit)
        features = StepFeatures(
            bias=1.0, share=log(share), doubt=doubt, going_on=log(going_on / mass), mass=log(mass),
            support=support, support_by_doubt=support * doubt, sightings=log(1 + sightings),
            seen_once=times == 1, never_seen=times == 0, context_length=length, no_context=order == 0,
            han=han, han_by_context_length=han * length, han_by_support=han * support,
        )  # fmt: skip
        joint = _joint(last, unit, evidence.repeats, evidence.tokens, evidence.tagged)
        shares = ConversationFeatures(
            from_turns=turns / weight, from_replies=replies / weight, from_guarded=guarded / weight
        )
        found.append(Step(unit, group, weight, astuple(features) + astuple(shares) + joint))
    return found


def agreed_paths(strands: list[Strand], agreement: int, longest: int) -> Iterator[tuple[Sequence[str], float]]:
    """Each strand's path as far as the guard allows, with its weight. They share their first unit."""
    for strand in strands:
        group, depth = strands, 1
        while strand.witnesses and depth < min(len(strand.path), longest):
            group = _agreed(
                [each for each in group if each.path[depth : depth + 1] == strand.path[depth : depth + 1]],
                depth,
                agreement,
            )
            if not any(each is strand for each in group):
                break
            depth += 1
        yield strand.path[: depth if strand.witnesses else longest], strand.weight


def _agreed(strands: list[Strand], depth: int, agreement: int) -> list[Strand]:
    """Of strands that share their units up to `depth`, drops the guarded ones unless enough conversations had them."""
    witnesses = [strand.witnesses for strand in strands if strand.witnesses]
    if not witnesses or agree(witnesses, depth, agreement):
        return strands
    return [strand for strand in strands if not strand.witnesses]


def grow(mixture: Mixture, firsts: list[Phrase], evidence: Evidence, agreement: int) -> list[Phrase]:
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
        for step in steps(group, units, mass, evidence, agreement) if group else ():
            unit, chance = step.unit, 1 / (1 + exp(-sum(map(mul, weights, step.features))))
            if chance > _LIKELY or chance * parent.probability >= floor:
                phrase = Phrase((*units, unit), chance * parent.probability, parent)
                phrases.append(phrase)
                if phrase.probability >= floor:
                    heappush(waiting, (-phrase.probability, phrase.units, phrase, step.strands, step.weight))
                if chance > _LIKELY:
                    parent.sequel = (unit,)
                    if parent.parent and parent.parent.sequel == units[-1:]:
                        parent.parent.sequel += (unit,)
    return phrases


@lru_cache(maxsize=1 << 15)
def _joint(last: str, unit: str, repeats: int, tokens: int, tagged: int) -> tuple[float, ...]:
    listed = chinese_words()
    features = JointFeatures(
        han_bond=is_han(unit) and (listed.count_with(last + unit) / (listed.count_with(last) + 1)) ** 0.5,
        mark=not is_word(unit), after_mark=not is_word(last), number=unit[0].isdigit(), long=len(unit) > 4,
        after_long=len(last) > 4, model_repeats=log((repeats + 5) / (tokens + 100)), model_size=log(tokens + 100),
        model_tagged=tagged / (tokens + 1),
    )  # fmt: skip
    return astuple(features)
