"""Which column tells conversations apart."""

import re
from collections.abc import Sequence

from core.errors import Invalid
from core.importing.files.cells import is_code, mostly, name_words
from core.importing.files.columns import all_columns, listed, position, resolve, sample_of
from core.importing.files.inputs import Options
from core.importing.files.speakers import speaker_columns
from core.importing.files.table import Cells, Table, cell_at

_ID = r"(?: ?(?:id|uuid|no|number|key|ref|#|[编編]?[号號]))?"
_PLAIN_NAMES = re.compile(rf"(?:(?:\w+ )?(?:conversation|conv|ticket|session|thread)|[会會][话話]|工[单單]){_ID}")
# Some programs number their messages under these names.
_DOUBTFUL_NAMES = re.compile(rf"(?:(?:\w+ )?(?:chat|dialog|dialogue|case)|[对對][话話]|聊天){_ID}")
_NO_ID = frozenset(("", "-", "n/a", "#n/a", "nan", "null", "none", "\\n", "#ref!", "#value!", "#name?", "#div/0!"))
# In a busy log, many rows may pass before a conversation has its second turn.
_BUSY_LOG_ROWS = 20_000


def is_id(cell: str) -> bool:
    """A cell with no id continues the conversation above, as under a merged cell."""
    return cell.lower() not in _NO_ID


def names_conversation(name: str) -> bool:
    words = name_words(name)
    return bool(_PLAIN_NAMES.fullmatch(words) or _DOUBTFUL_NAMES.fullmatch(words))


def choose_conversation_column(options: Options, tables: Sequence[Table], texts: Sequence[str]) -> str | None:
    others = [name for name in all_columns(tables) if name not in texts]
    if options.conversation:
        if (name := resolve(options.conversation, tables)) in others:
            return name
        raise Invalid(
            "{file} has no column “{column}” to tell conversations apart by: use one of {columns}.",
            column=options.conversation,
            columns=listed(others or texts),
        )
    row_is_turn = len(texts) == 1 and bool(options.me or speaker_columns(tables))
    found = [
        name
        for name in filter(names_conversation, others)
        if any(_groups_rows(name, table) for table in tables) or (not row_is_turn and _is_plain_id(name, tables))
    ]
    if len(found) > 1 and options.me:
        raise Invalid(
            "Any of {columns} may tell the conversations of {file} apart: name one as the conversation column.",
            columns=listed(found),
        )
    # With no context to get wrong, the column that merges the most is a safe choice.
    return min(found, key=lambda name: len(set(sample_of(name, tables))), default=None)


def _groups_rows(name: str, table: Table) -> bool:
    """Whether the values are of conversations, rather than of single messages."""
    at = position(name, table)
    if at is None:
        return False

    def recur(rows: Sequence[Cells]) -> bool:
        values = [cell_at(cells, at) for cells in rows if cells != table.header]
        # A few repeated rows, or a few missing ids, prove nothing.
        return 0 < len(set(filter(is_id, values))) <= len(values) * 0.9

    return recur(table.sample) or recur(table.first_rows(_BUSY_LOG_ROWS))


def _is_plain_id(name: str, tables: Sequence[Table]) -> bool:
    """Such a column is believed though no value recurs, in a table that may have a row for each ticket."""
    return bool(_PLAIN_NAMES.fullmatch(name_words(name))) and mostly(is_code, sample_of(name, tables))
