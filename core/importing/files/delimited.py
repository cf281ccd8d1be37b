"""CSV and TSV, with whichever separator they use."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from statistics import mode

from core.errors import Invalid
from core.importing.files.cells import as_key, is_bare_name, is_code, is_known_name, mostly
from core.importing.files.inputs import MAX_COLUMNS, MAX_LINE_CHARS, Options
from core.importing.files.table import SAMPLE_ROWS, Cells, Row, Table, column_of, find_header, table_of, trimmed

_SEPARATORS = "\t;|,"
# These are common inside sentences, so only a header of known names shows that they separate.
_RARE_SEPARATORS = "，；:^~#\x01\x1f"
# Lines hold no NUL, so this leaves each of them whole.
_ONE_COLUMN = "\0"
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t]*\s*', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))


@dataclass(frozen=True)
class _Trial:
    """How a file's first lines look when they are cut at one separator."""

    separator: str
    header: Cells
    width: int  # the cells in the header's line, or else in the usual line, with any empty ones at its end
    body: list[Cells]
    known_names: int
    regularity: float  # the share of rows that have the usual number of cells, where that is two or more

    @property
    def bare_names(self) -> int:
        return sum(map(is_bare_name, self.header))

    @property
    def has_codes(self) -> bool:
        return any(mostly(is_code, column_of(self.body, at)) for at in range(max(map(len, self.body), default=0)))


def read_delimited(options: Options, first_lines: Sequence[str], lines: Iterator[str]) -> Table:
    if declared := _declared_separator(first_lines):
        lines = chain(["\n"], islice(lines, 1, None))
        trial: _Trial | None = _try(declared, first_lines[1:], options)
    else:
        trial = _best_trial(first_lines, options)
    table = table_of(options, _rows(lines, trial.separator if trial else _ONE_COLUMN))
    if trial is None:
        return table
    return replace(table, rows=_no_wider_than(trial.width, table.rows))


def plainly_a_table(first_lines: Sequence[str], options: Options, *, named_text: bool) -> bool:
    """Whether a file is a table though its name does not say so. Commas alone are never enough."""
    if _declared_separator(first_lines):
        return True
    trial = _best_trial(first_lines, options)
    if trial is None or trial.regularity < 0.8:
        return False
    if options.column and as_key(options.column) in map(as_key, trial.header):
        return True
    tabs = trial.separator == "\t"
    if trial.body and trial.bare_names >= (1 if tabs else 2):
        return True
    if named_text or len(trial.body) < 2:
        return False
    return (tabs and trial.regularity == 1) or (bool(trial.header) and trial.has_codes)


def _declared_separator(first_lines: Sequence[str]) -> str | None:
    """The separator that a first line such as `sep=;` announces to Excel."""
    found = _SEPARATOR_LINE.fullmatch(first_lines[0]) if first_lines else None
    return found[1] if found else None


def _best_trial(first_lines: Sequence[str], options: Options) -> _Trial | None:
    """The reading that makes a table of these lines, or None if they are one column."""
    text = "".join(first_lines)
    trials = [
        _try(separator, first_lines, options) for separator in _SEPARATORS + _RARE_SEPARATORS if separator in text
    ]
    fitting = [trial for trial in trials if _fits(trial, text)]
    return max(fitting, key=lambda trial: (trial.known_names, trial.regularity), default=None)


def _try(separator: str, first_lines: Sequence[str], options: Options) -> _Trial:
    try:
        parsed = list(csv.reader(first_lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        parsed = []
    raw = [row for row in (row[: MAX_COLUMNS + 1] for row in parsed) if trimmed(row)][:SAMPLE_ROWS]
    rows = [trimmed(row) for row in raw]
    found = find_header(rows, options)
    header = [] if found is None else rows[found]
    widths = [len(row) for row in raw[found:]]
    usual = mode([width for width in widths if width > 1] or [0])
    asked = as_key(options.column or "")
    known = sum(is_known_name(cell) or as_key(cell) == asked != "" for cell in header) if len(header) > 1 else 0
    # A header that is one whole line heads one column, whatever commas the sentences below it hold.
    regularity = widths.count(usual) / len(widths) if widths and (found is None or widths[0] > 1) else 0
    body = rows if found is None else rows[found + 1 :]
    return _Trial(separator, header, widths[0] if header else usual or 1, body, known, regularity)


def _fits(trial: _Trial, text: str) -> bool:
    if trial.separator in _RARE_SEPARATORS:
        return trial.bare_names >= 2 and trial.regularity == 1
    if trial.known_names:
        return True
    # In sentences a space follows every comma, and no column is all numbers.
    spaced = trial.separator in ",;" and text.count(trial.separator) == text.count(trial.separator + " ")
    return trial.regularity >= 0.6 and (not spaced or trial.has_codes)


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    last_line = ""

    def remembered() -> Iterator[str]:
        nonlocal last_line
        for line in lines:
            last_line = line
            yield line

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Tabbed and one-column files are often written with no quoting, so a quote there is just a quote.
            if separator not in ("\t", _ONE_COLUMN) or reader.line_num > number:
                raise Invalid(
                    "The quotes that open on line {line} of {file} do not close at the end of a cell: "
                    "close them, and double any quote inside the cell.",
                    line=number,
                ) from None
            cells = last_line.split(separator)
        yield number, trimmed(cells)


def _no_wider_than(width: int, rows: Iterator[Row]) -> Iterator[Row]:
    """An unquoted separator would cut a sentence short, or shift it into another column."""
    for row in rows:
        if len(row[1]) > width:
            raise Invalid(
                "Line {line} of {file} has {cells} cells, and the table has {columns}: "
                "put quotes around any text that holds the separator.",
                line=row[0],
                cells=len(row[1]),
                columns=width,
            )
        yield row
