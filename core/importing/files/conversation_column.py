"""Which column tells conversations apart."""

import re
from collections.abc import Sequence

from core.errors import Invalid
from core.importing.files.cells import is_code, mostly, name_words
from core.importing.files.columns import all_columns, listed, resolve, sample_of
from core.importing.files.inputs import Options
from core.importing.files.speakers import speaker_columns
from core.importing.files.table import SAMPLE_ROWS, Table

_ID = r"(?: ?(?:id|uuid|no|number|key|ref|#|[编編]?[号號]))?"
_PLAIN_NAMES = re.compile(rf"(?:(?:\w+ )?(?:conversation|conv|ticket|session|thread)|[会會][话話]|工[单單]){_ID}")
# Some programs number their messages under these names.
_DOUBTFUL_NAMES = re.compile(rf"(?:(?:\w+ )?(?:chat|dialog|dialogue|case)|[对對][话話]|聊天){_ID}")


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
    found = [name for name in others if names_conversation(name) and _groups_rows(name, tables)]
    if len(found) > 1 and options.me:
        raise Invalid(
            "Any of {columns} may tell the conversations of {file} apart: name one as the conversation column.",
            columns=listed(found),
        )
    # With no context to get wrong, the column that merges the most is a safe choice.
    return min(found, key=lambda name: len(set(sample_of(name, tables))), default=None)


def _groups_rows(name: str, tables: Sequence[Table]) -> bool:
    """Whether the values are of conversations, rather than of single messages."""
    values = sample_of(name, tables)
    rows = sum(len(table.sample) for table in tables)
    if values and len(set(values)) < rows:
        return True
    # No value may recur in the first rows of a busy log, or in a table with a row for each ticket.
    explained = rows > SAMPLE_ROWS // 2 or not speaker_columns(tables)
    return explained and bool(_PLAIN_NAMES.fullmatch(name_words(name))) and mostly(is_code, values)
