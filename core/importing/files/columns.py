"""Which column holds the text, and which rows are kept."""

from collections import Counter
from collections.abc import Iterable, Sequence

from core.errors import Invalid
from core.importing.files.cells import as_key, is_code, is_label, is_prose, mostly, names_detail, names_text, names_turn
from core.importing.files.inputs import Options
from core.importing.files.table import Table, column_letter, column_of

_NAMES_IN_MESSAGE = 30
_VALUES_SHOWN = 8
_VALUE_CHARS = 40


class ColumnNeeded(Invalid):
    """The user must say which of `columns` holds the text."""

    def __init__(self, template: str, columns: Sequence[str], **values: object) -> None:
        super().__init__(template, columns=listed(columns), **values)
        self.columns = tuple(columns)


def all_columns(tables: Sequence[Table]) -> list[str]:
    names: dict[str, str] = {}
    for table in tables:
        for name in table.columns:
            names.setdefault(as_key(name), name)
    return list(names.values())


def choose_column(options: Options, tables: Sequence[Table]) -> str:
    """The name of the column to read, which is the same on every sheet."""
    columns = all_columns(tables)
    if options.column:
        if name := resolve(options.column, tables):
            return name
        raise ColumnNeeded("{file} has no column “{column}”: choose one of {columns}.", columns, column=options.column)
    choices = [text_columns(table) for table in tables]
    # Where some sheets name their text, the others are covers, notes and summaries.
    named = [names for names in choices if any(names_text(name) or names_turn(name) for name in names)]
    candidates = [name for names in named or choices for name in names]
    if len(set(map(as_key, candidates))) == 1:
        return candidates[0]
    raise ColumnNeeded("No one column of {file} is plainly the text: choose the column from {columns}.", columns)


def filters_of(options: Options, tables: Sequence[Table]) -> dict[str, set[str]]:
    """The values wanted in each filtered column."""
    filters: dict[str, set[str]] = {}
    for column, value in options.where:
        name = resolve(column, tables)
        if name is None:
            raise Invalid(
                "{file} has no column “{column}” to filter by: use one of {columns}.",
                column=column,
                columns=listed(all_columns(tables)),
            )
        filters.setdefault(name, set()).add(as_key(value))
    return filters


def has_columns(table: Table, names: Sequence[str]) -> bool:
    return all(position(name, table) is not None for name in names)


def sample_of(name: str, tables: Sequence[Table]) -> list[str]:
    """A column's filled cells in the first rows of every sheet."""
    places = [(table, position(name, table)) for table in tables]
    return [cell for table, at in places if at is not None for cell in column_of(table.sample, at)]


def common_values(tables: Sequence[Table]) -> dict[str, list[str]]:
    """Each column's commonest values in the first rows."""
    found: dict[str, Counter[str]] = {as_key(name): Counter() for name in all_columns(tables)}
    for table in tables:
        for at, name in enumerate(table.columns):
            found[as_key(name)].update(value[:_VALUE_CHARS] for value in column_of(table.sample, at))
    return {
        name: [value for value, _ in found[as_key(name)].most_common(_VALUES_SHOWN) if value.isprintable()]
        for name in all_columns(tables)
    }


def sample_values(tables: Sequence[Table], names: Iterable[str]) -> str:
    """Filters that the first rows would pass, to show beside one that no row passes."""
    values = common_values(tables)
    return listed([f"{name}={value}" for name in names for value in values.get(name, ())])


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_IN_MESSAGE]) + (", …" if len(names) > _NAMES_IN_MESSAGE else "")


def position(name: str, table: Table) -> int | None:
    return next((at for at, column in enumerate(table.columns) if as_key(column) == as_key(name)), None)


def resolve(asked: str, tables: Sequence[Table]) -> str | None:
    """The column that the user means by a name, a spreadsheet letter, or a number from 1."""
    wanted = as_key(asked)
    by_name = (name for name in all_columns(tables) if as_key(name) == wanted)
    by_place = (
        name
        for table in tables
        for at, name in enumerate(table.columns)
        if wanted in (str(at + 1), column_letter(at).lower())
    )
    return next(by_name, None) or next(by_place, None)


def text_columns(table: Table) -> list[str]:
    """The columns that might be the text. Where one plainly is, it stands alone."""
    values = {name: column_of(table.sample, at) for at, name in enumerate(table.columns)}
    worded = [name for name, cells in values.items() if cells and not mostly(is_code, cells)]
    if len(values) == 1 and worded:
        return worded
    prose = [name for name in worded if mostly(is_prose, values[name])]
    named = [name for name in values if names_text(name) or names_turn(name)]
    # A column of numbers called "replies" is a count, and an empty one is no rival to a full one.
    named = [name for name in named if name in worded] or [name for name in named if names_text(name)]
    if any(map(names_text, named)):
        return named
    if named:
        return list(dict.fromkeys(named + prose))
    free = [name for name in worded if not names_detail(name) and not _is_category(values[name])]
    if table.header and (free_prose := [name for name in free if name in prose]):
        return free_prose
    return free


def _is_category(cells: Sequence[str]) -> bool:
    return all(map(is_label, cells)) and len(set(map(as_key, cells))) <= len(cells) * 2 / 3
