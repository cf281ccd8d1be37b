"""Skip-grams as a file."""

import heapq
from typing import Annotated

from msgspec import Meta, Struct

from core.spreadsheet import csv_lines
from core.study.skipgrams.inspection import Inspection
from core.study.skipgrams.positions import skips

MAX_ROWS = 10_000
MAX_CHARS = 2_000_000


def download_rows(inspection: Inspection) -> int:
    """How many grams a file holds: fewer than the usual limit where they are very long."""
    longest = sum(heapq.nlargest(inspection.positions.n, (len(token.text) for token in inspection.tokens)))
    return min(inspection.positions.total, MAX_ROWS, MAX_CHARS // max(longest, 1))


def as_csv(inspection: Inspection) -> bytes:
    positions = inspection.positions
    token_columns = [f"token {place + 1}" for place in range(positions.n if positions.total else 0)]
    rows = (
        [gram[0] + 1, [position - gram[0] for position in gram], skips(gram), *inspection.texts(gram)]
        for gram in positions.slice(0, download_rows(inspection))
    )
    return "".join(csv_lines(["window", "indexes", "skips", *token_columns], rows)).encode()


class Skipgrams(Struct):
    tokens: Annotated[list[str], Meta(description="As typed, without padding.")]
    total: Annotated[int, Meta(description="On all pages. It is exact, and may be past 64 bits.")]
    skipgrams: Annotated[list[list[str]], Meta(description="In the order of `nltk.util.skipgrams`.")]
    k: Annotated[int, Meta(description="The k that was used: the one asked for, or the largest that fits.")]
    note: Annotated[str | None, Meta(description="Why there are no grams, or why another k was used.")]


def describe(inspection: Inspection, offset: int, limit: int) -> Skipgrams:
    note = inspection.note()
    return Skipgrams(
        tokens=[token.text for token in inspection.words],
        total=inspection.positions.total,
        skipgrams=list(inspection.grams(offset, limit)),
        k=inspection.positions.k,
        note=str(note) if note else None,
    )
