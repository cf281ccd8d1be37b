"""Interpolates the sources into one distribution of the next unit.

A source with counts c, which sum to N over T kinds, gives two distributions: (c - 1) / (N - T) for what it saw again,
and 1 / T for what it saw at all. Weighting them apart is absolute discounting with a free discount. The weights come
from a small network that sees how much each source has seen, and never a word. One more weight is left for the unseen.
"""

from operator import itemgetter
from typing import NamedTuple

import numpy as np

from core.ranking.evidence import Evidence
from core.ranking.sources import NAMES, Name, Source, Sources
from core.ranking.weights import fitted
from core.text.folding import is_word
from core.text.tail import Tail
from core.text.units import START, units_of

_ABSENT = (0, 0, 0, 0, 0)


class Share(NamedTuple):
    """A unit that the source counted c times gets `each * c + once` from it."""

    name: Name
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
        for _, source, each, once in self.shares:
            for unit, count in source.counts.items():
                total[unit] = so_far(unit, 0.0) + each * count + once
        return total

    def ranked(self) -> list[tuple[str, float]]:
        """Likeliest first, and ties in alphabetical order."""
        return sorted(sorted(self.probabilities().items(), key=itemgetter(0)), key=itemgetter(1), reverse=True)


def features(tail: Tail, evidence: Evidence, sources: Sources) -> list[int]:
    """Five counts for each source, in the order of NAMES, then the state of the text and of the model."""
    found: list[int] = []
    for name in NAMES:
        if source := sources.get(name):
            counts = source.counts.values()
            found += source.seen, source.matched, sum(counts), len(counts), max(counts, default=0)
        else:
            found += _ABSENT
    last = tail.words[-1]
    found += len(tail.prefix), tail.in_chinese * len(units_of(last)), last == START, not is_word(last)
    found += min(len(tail.units), 8), evidence.tokens, evidence.pairs, evidence.repeats
    return found


def mix(tail: Tail, evidence: Evidence, sources: Sources) -> Mixture:
    counts = features(tail, evidence, sources)
    hidden, hidden_bias, output, output_bias = fitted().layers
    scores = np.maximum(np.log1p(np.array(counts, dtype=np.float64)) @ hidden + hidden_bias, 0) @ output + output_bias
    weights: list[float] = np.exp(scores - scores.max()).tolist()
    present = []
    total = weights[-1]
    for index, name in enumerate(NAMES):
        tokens, kinds = counts[5 * index + 2], counts[5 * index + 3]
        if kinds:
            again, at_all = weights[2 * index] * (tokens > kinds), weights[2 * index + 1]
            total += again + at_all
            each = again and again / (tokens - kinds)
            present.append((name, each, at_all / kinds - each))
    shares = [Share(name, sources[name], each / total, once / total) for name, each, once in present]
    return Mixture(shares, weights[-1] / total)
