"""Derives counts from cut sentences. Teaching adds a tally, and forgetting takes the same one away."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from core.store.runs import runs_of
from core.text.cut import Cut
from core.text.units import stretch_units, stretches

# A word with more followers than this has them ranked as well, so that reading its best stays cheap.
FEW_FOLLOWERS = 32


class Tally(Struct):
    tokens: int
    words: dict[str, int]
    followers: dict[str, dict[str, int]]
    ends: dict[str, int]
    spellings: list[tuple[str, str, int]]
    runs: list[str]  # bucket, run, bucket, run...


def tally(cuts: Iterable[Cut]) -> Tally:
    words: list[str] = []
    pairs: list[tuple[str, str]] = []
    ends: list[str] = []
    spellings: list[tuple[str, str]] = []
    runs: list[str] = []
    for cut in cuts:
        spellings += cut.spellings
        for stretch in stretches(cut.keys):
            if len(stretch) > 1:
                words += stretch[1:]
                pairs += pairwise(stretch)
                ends.append(stretch[-1])
                runs += runs_of(stretch_units(stretch))
    return Tally(
        tokens=len(words),
        words=Counter(words),
        followers=_rows(pairs),
        ends=Counter(ends),
        spellings=[(headword, form, count) for (headword, form), count in Counter(spellings).items()],
        runs=runs,
    )


def _rows(pairs: list[tuple[str, str]]) -> dict[str, dict[str, int]]:
    rows: dict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), count in Counter(pairs).items():
        rows[first][second] = count
    return rows
