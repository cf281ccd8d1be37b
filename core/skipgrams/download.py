"""Skip-grams as a file."""

import heapq

from core.skipgrams.inspection import Inspection
from core.skipgrams.positions import skips
from core.spreadsheet import csv_lines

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
