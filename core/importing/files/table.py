"""Rows under column names, and the search for those names among a sheet's first rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from string import ascii_uppercase

from core.errors import TooLarge
from core.importing.files.cells import (
    as_key,
    is_bare_name,
    is_code,
    is_known_name,
    is_label,
    is_prose,
    mostly,
    names_detail,
)
from core.importing.files.inputs import MAX_COLUMNS, Options, split_me

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 20
_MAX_SAMPLE_CHARS = 2_000_000
# A column may be asked for by its number or letter, which a cell of data can equal by chance.
_PLACE = re.compile(r"\d+|[A-Za-z]")

Cells = list[str]
Row = tuple[int, Cells]
"""A line or row number, and the cells there: stripped, and without the empty ones at the end."""


class TurnCells(Cells):
    """The cells of one turn of a record that is a whole conversation. Its turns share a line number."""


@dataclass
class Table:
    columns: list[str]
    header: Cells | None
    sample: list[Cells]  # the first rows of data, by which the columns are judged
    rows: Iterator[Row]  # every row of data, the sample's too
    title_rows: int = 0
    sheet: str | None = None
    empty_rows: int = 0  # those below the header that `rows` leaves out
    has_turn_cells: bool = False  # whether `rows` may hold `TurnCells`

    def first_rows(self, count: int) -> list[Cells]:
        """More rows than the sample has. `rows` still gives them all."""
        head = list(islice(self.rows, count))
        self.rows = chain(head, self.rows)
        return [cells for _, cells in head if cells]


def trimmed(cells: Iterable[str]) -> Cells:
    kept = list(map(str.strip, cells))
    while kept and not kept[-1]:
        kept.pop()
    return kept


def cell_at(cells: Cells, index: int) -> str:
    return cells[index] if index < len(cells) else ""


def column_of(rows: Sequence[Cells], index: int) -> list[str]:
    """The filled cells of one column."""
    return [row[index] for row in rows if index < len(row) and row[index]]


def column_letter(index: int) -> str:
    before, last = divmod(index, len(ascii_uppercase))
    return (column_letter(before - 1) if before else "") + ascii_uppercase[last]


def column_names(header: Cells, width: int) -> list[str]:
    """A distinct, printable name for each column. One that has none goes by its spreadsheet letter."""
    names = []
    seen: Counter[str] = Counter()
    for index, cell in enumerate(header + [""] * (width - len(header))):
        name = "".join(filter(str.isprintable, " ".join(cell[:200].split()))) or column_letter(index)
        seen[as_key(name)] += 1
        names.append(name if seen[as_key(name)] == 1 else f"{name} ({seen[as_key(name)]})")
    return names


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise TooLarge("{file} has more than {limit} columns: keep only those that are needed.", limit=MAX_COLUMNS)


def table_of(options: Options, rows: Iterator[Row], sheet: str | None = None) -> Table:
    """A sheet's rows as a table, without any title and header."""
    head: list[Row] = []
    empty_after: Counter[int] = Counter()
    chars = 0
    for row in rows:
        if not row[1]:
            empty_after[len(head)] += 1
        else:
            check_width(len(row[1]))
            head.append(row)
            chars += sum(map(len, row[1]))
            if len(head) == SAMPLE_ROWS or chars > _MAX_SAMPLE_CHARS:
                break
    filled = [cells for _, cells in head]
    found = find_header(filled, options)
    header, start = (None, 0) if found is None else (filled[found], found + 1)
    width = max(map(len, filled[found:]), default=0)
    empty = sum(count for filled_rows, count in empty_after.items() if filled_rows >= start)
    data = chain(head[start:], rows)
    return Table(column_names(header or [], width), header, filled[start:], data, found or 0, sheet, empty)


def find_header(rows: Sequence[Cells], options: Options) -> int | None:
    """Which of these filled rows names the columns, if one does."""
    if not rows:
        return None
    usual = max(Counter(map(_filled, rows)).items(), key=lambda item: item[::-1])[0]
    candidates = [index for index in range(min(len(rows), _MAX_TITLE_ROWS)) if _may_be_header(rows, index, usual)]
    filtered = [column for column, _ in (*options.where, *split_me(options)[1])]
    asked = {as_key(name) for name in (options.column, options.conversation, *filtered) if name}
    if named := [index for index in candidates if _has_known_names(rows[index], rows[:index], asked)]:
        # Export details and a row of group names are narrower than the header below them.
        return max(named, key=lambda index: _filled(rows[index]))
    first_full = next(index for index, row in enumerate(rows) if _filled(row) + (not row[0]) >= usual)
    if first_full in candidates and _stands_out(rows[first_full], rows[first_full + 1 :]):
        return first_full
    return None


def _filled(row: Cells) -> int:
    return len(row) - row.count("")


def _may_be_header(rows: Sequence[Cells], index: int, usual: int) -> bool:
    """A header spans its table, save for an unnamed index column, and its names do not recur as values."""
    row = rows[index]
    if (_filled(row) + (not row[0])) * 2 <= usual:
        return False
    others = [other for other in rows if other != row]
    recurring = sum(cell in column_of(others, at) for at, cell in enumerate(row))
    return recurring * 4 < _filled(row)


def _has_known_names(row: Cells, above: Sequence[Cells], asked: set[str]) -> bool:
    cells = [cell for cell in row if cell]
    if any(as_key(cell) in asked and not _PLACE.fullmatch(cell) for cell in cells):
        return True
    bare_names = sum(map(is_bare_name, cells))
    # Rows above that are as wide as this one may be data, so it takes more to call them a title.
    as_wide = sum(_filled(other) >= len(cells) for other in above)
    if len(row) == 1:
        return bare_names == 1 and not names_detail(row[0]) and as_wide <= 1
    if not mostly(is_label, cells):
        return False
    if as_wide:
        return bare_names >= 2
    return bare_names > 0 or (any(map(is_known_name, cells)) and not any(map(is_code, cells)))


def _stands_out(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether the row differs in kind from those below: words over numbers, or short labels over sentences."""
    if len(row) < 2 or any(cell[:1].isdigit() for cell in row):
        return False
    columns = [(cell, column_of(below, at)) for at, cell in enumerate(row) if cell]
    if any(not is_code(cell) and mostly(is_code, values) for cell, values in columns):
        return True
    return all(is_label(cell) for cell, _ in columns) and any(mostly(is_prose, values) for _, values in columns)
