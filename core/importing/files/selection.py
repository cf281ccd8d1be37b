"""What the user's options mean for a file's tables: the part that each column plays."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.importing.files import columns
from core.importing.files.cells import as_key, is_prose, mostly
from core.importing.files.conversation_column import choose_conversation_column
from core.importing.files.inputs import Options
from core.importing.files.speakers import has_value, my_values, speaker_columns
from core.importing.files.table import Table


@dataclass(frozen=True)
class Selection:
    text: str
    their_text: str | None  # where each row holds both sides
    filters: dict[str, set[str]]
    mine: dict[str, set[str]]  # empty where every row's text is mine
    conversation: str | None

    def reads(self, table: Table) -> bool:
        has_speaker = not self.mine or any(columns.has_columns(table, [name]) for name in self.mine)
        return has_speaker and columns.has_columns(table, [self.text, *self.filters])


def select(options: Options, tables: Sequence[Table]) -> Selection:
    text, their_text = _two_sides(options, tables) or (columns.choose_column(options, tables), None)
    return Selection(
        text,
        their_text,
        columns.filters_of(options, tables),
        {} if their_text else my_values(options, tables, text),
        choose_conversation_column(options, tables, [text, their_text] if their_text else [text]),
    )


def _two_sides(options: Options, tables: Sequence[Table]) -> tuple[str, str] | None:
    """My column and theirs, where "me" is the name of a column of text."""
    if len(options.me) != 1 or any(has_value(name, options.me[0], tables) for name in speaker_columns(tables)):
        return None
    names = columns.all_columns(tables)
    mine = next((name for name in names if as_key(name) == as_key(options.me[0])), None)
    if mine is None:
        return None
    likely = [name for table in tables for name in columns.text_columns(table)]
    texts = [name for name in names if name in likely or mostly(is_prose, columns.sample_of(name, tables))]
    others = [name for name in texts if name != mine]
    if mine not in texts or not others:
        return None
    if options.column and (asked := columns.choose_column(options, tables)) != mine:
        return mine, asked
    others = [name for name in others if name in likely] or others
    if len(others) > 1:
        raise columns.ColumnNeeded(
            "No one column of {file} is plainly what “{column}” replies to: choose the column from {columns}.",
            others,
            column=mine,
        )
    return mine, others[0]
