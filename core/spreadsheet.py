"""CSV that opens right in a spreadsheet: in UTF-8, and with its text still text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

_BYTE_ORDER_MARK = "\ufeff"  # by which Excel knows UTF-8
_ROWS_A_PIECE = 2000
# What a spreadsheet would take for a formula, an error, a truth value, a number or a date.
_NOT_LEFT_AS_TEXT = re.compile(
    r"[=+\-@＝＋－＠\t\r]|#.|(?:true|false)$|\W*\d|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?\d",
    re.IGNORECASE,
)


def text_cell(text: str) -> str:
    return f"'{text}" if _NOT_LEFT_AS_TEXT.match(text) else text


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The file, in pieces. Strings stay text, and numbers stay numbers."""
    cells = ([text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in chain([header], rows))
    start = _BYTE_ORDER_MARK
    while some := list(islice(cells, _ROWS_A_PIECE)):
        piece = io.StringIO()
        csv.writer(piece).writerows(some)
        yield start + piece.getvalue()
        start = ""
