"""Runs: the text from each unit onwards, kept in order, as in a suffix array.

They take the place of n-gram tables for n of 3 and more. The number of runs that begin with a context is that context's
count, and the rest of each run is what followed it.
"""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from zlib import crc32

from core.text.units import END, START, join

# Redis packs a sorted set tightly while no member is over 64 bytes. The rest is room to number repeats.
RUN_BYTES = 60
TAGGED_RUN_BYTES = 52
# Runs share buckets by their first two units, as a key for each pair would cost more than its runs.
_BUCKETS = 1 << 16
# A pair's runs are spread over this many buckets by their third unit, so that most buckets stay small enough to pack.
_SPREAD = 8


def runs_of(units: list[str], tag: str = "", details: int = 0) -> list[str]:
    """Bucket, run, bucket, run... A run has at least three units: two to be found by, and one to predict.

    A tag ends each run, and then the part of the mask `details` that the run covers.
    """
    text = join([*units, END]).encode()
    offsets = [0, *accumulate([len(unit) + 1 for unit in text.split(b" ")[:-1]])]
    longest = TAGGED_RUN_BYTES if tag else RUN_BYTES
    found: list[str] = []
    for first, third in enumerate(units[2:]):
        if first == 1 and units[1] == START:
            continue  # the run before it, which opens with both START marks, covers this one
        start = offsets[first]
        last = max(first + 3, bisect_right(offsets, start + longest) - 1)
        run = text[start : offsets[last]].decode() + tag
        if details and (mask := details >> first & (1 << last - first) - 1):
            run += f"{mask:x}"
        found += _bucket(crc32(text[start : offsets[first + 2]]), ord(third[0])), run
    return found


def buckets_of(beginning: str) -> list[str]:
    """Where the runs lie that begin with these two units or more."""
    third = beginning.index(" ", beginning.index(" ") + 1) + 1
    pair = crc32(beginning[:third].encode())
    return [_bucket(pair, ord(beginning[third]))] if third < len(beginning) else _spread(pair % _BUCKETS)


@lru_cache(maxsize=1 << 12)
def _spread(pair: int) -> list[str]:
    return [_bucket(pair, code) for code in range(_SPREAD)]


def _bucket(pair: int, third: int) -> str:
    return str((pair + third % _SPREAD) % _BUCKETS)
