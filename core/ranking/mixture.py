"""Interpolates the sources into one distribution of the next unit.

A source with counts c, which sum to N over T kinds, gives two distributions: (c - 1) / (N - T) for what it saw again,
and 1 / T for what it saw at all. Weighting them apart is absolute discounting with a free discount. The weights come
from a small network that sees how much each source has seen, and never a word. One more weight is left for the unseen.
"""

from array import array
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from core.ranking.evidence import Evidence
from core.ranking.features import SOURCE_NAMES, SettingFeatures, SourceFeatures, SourceName
from core.ranking.paths import Source, Sources
from core.ranking.weights import fitted, run_mixer
from core.text.folding import is_word
from core.text.tail import Tail
from core.text.units import START, units_of

_ABSENT = SourceFeatures()


class Share(Struct):
    """A unit that the source counted c times gets `each * c + once` from it."""

    name: SourceName
    source: Source
    each: float
    once: float

    def of(self, unit: str) -> float:
        count = self.source.counts.get(unit)
        return self.each * count + self.once if count else 0.0


class Mixture(NamedTuple):
    shares: list[Share]
    unseen: float  # the probability left for units that no source offers

    def probabilities(self) -> dict[str, float]:
        total: dict[str, float] = {}
        so_far = total.get
        for share in self.shares:
            each, once = share.each, share.once
            for unit, count in share.source.counts.items():
                total[unit] = so_far(unit, 0.0) + each * count + once
        return total

    def ranked(self) -> list[tuple[str, float]]:
        """Likeliest first, and ties in alphabetical order."""
        return sorted(sorted(self.probabilities().items(), key=itemgetter(0)), key=itemgetter(1), reverse=True)


def describe_sources(sources: Sources) -> list[SourceFeatures]:
    """In the order of SOURCE_NAMES."""
    return [_describe(sources[name]) if name in sources else _ABSENT for name in SOURCE_NAMES]


def mixer_inputs(tail: Tail, evidence: Evidence, described: list[SourceFeatures]) -> np.ndarray:
    last = tail.words[-1]
    setting = SettingFeatures(
        prefix_length=len(tail.prefix),
        chinese_word_length=tail.in_chinese * len(units_of(last)),
        at_start=last == START,
        after_mark=not is_word(last),
        units_typed=min(len(tail.units), 8),
        tokens=evidence.tokens,
        pairs=evidence.pairs,
        repeats=evidence.repeats,
        tagged=evidence.tagged,
    )
    inputs = [*chain.from_iterable(map(astuple, described)), *astuple(setting)]
    return np.log1p(np.frombuffer(array("d", inputs)))


def spread(source: SourceFeatures, again: float, at_all: float) -> tuple[float, float]:
    """Shares out the weights of a source's two distributions, as the `each` and `once` of a Share."""
    each = again and again / (source.tokens - source.kinds)
    return each, at_all / source.kinds - each


def mix(tail: Tail, evidence: Evidence, sources: Sources) -> Mixture:
    described = describe_sources(sources)
    *weights, unseen = run_mixer(fitted().layers, mixer_inputs(tail, evidence, described))[1].tolist()
    present, total = [], unseen
    for name, source, again, at_all in zip(SOURCE_NAMES, described, weights[::2], weights[1::2], strict=True):
        if source.kinds:
            again *= source.tokens > source.kinds  # It may have seen nothing twice.
            total += again + at_all
            present.append((name, spread(source, again, at_all)))
    shares = [Share(name, sources[name], each / total, once / total) for name, (each, once) in present]
    return Mixture(shares, unseen / total)


def _describe(source: Source) -> SourceFeatures:
    counts = source.counts.values()
    return SourceFeatures(source.seen, source.matched, sum(counts), len(counts), max(counts) if counts else 0)
