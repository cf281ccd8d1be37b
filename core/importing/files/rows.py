"""A table's rows as turns: which are kept, whose each is, and in which conversation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from core.importing.files.cells import as_key, name_words
from core.importing.files.columns import position
from core.importing.files.conversation_column import is_id
from core.importing.files.conversations import RawTurn
from core.importing.files.digests import Digests
from core.importing.files.inputs import Skip
from core.importing.files.selection import Selection
from core.importing.files.table import Cells, Table, TurnCells, cell_at, column_of

_NO_TEXT = frozenset(("", "#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"))
_OPENING_NAMES = re.compile(r"(?:question|prompt)s?$|问题|問題")

_PlacedRow = tuple[int, Cells, str]
"""A row, and its conversation's digest."""


def table_turns(table: Table, selection: Selection, digests: Digests, skipped: Counter[Skip]) -> Iterator[RawTurn]:
    names = list(map(as_key, table.columns))
    text_at = names.index(as_key(selection.text))
    their_at = position(selection.their_text, table) if selection.their_text else None
    i_open = bool(_OPENING_NAMES.search(name_words(selection.text)))
    wanted, mine = (
        [(names.index(as_key(name)), values) for name, values in by_column.items() if as_key(name) in names]
        for by_column in (selection.filters, selection.mine)
    )
    cached_key = lru_cache(maxsize=256)(as_key)
    skipped[Skip.TITLE] += table.title_rows
    skipped[Skip.EMPTY] += table.empty_rows
    # Conversations are named before rows are filtered, so that no filter gives one a second name.
    for number, cells, conversation in _placed(table, selection, text_at, their_at, digests):
        text = cells[text_at] if text_at < len(cells) else ""
        if text in _NO_TEXT and (their_at is None or cell_at(cells, their_at) in _NO_TEXT):
            skipped[Skip.EMPTY] += 1
        elif len(cells) > 1 and cells == table.header:
            skipped[Skip.TITLE] += 1
        elif wanted and not all(cached_key(cell_at(cells, at)) in values for at, values in wanted):
            skipped[Skip.FILTERED] += 1
        elif their_at is None:
            is_mine = not mine or any(cached_key(cell_at(cells, at)) in values for at, values in mine)
            yield number, text, is_mine, conversation
        else:
            pair = [(number, cell_at(cells, their_at), False, conversation), (number, text, True, conversation)]
            yield from (turn for turn in (pair[::-1] if i_open else pair) if turn[1] not in _NO_TEXT)


def _placed(
    table: Table, selection: Selection, text_at: int, their_at: int | None, digests: Digests
) -> Iterator[_PlacedRow]:
    texts_at = [text_at] if their_at is None else [their_at, text_at]
    id_at = position(selection.conversation, table) if selection.conversation else None
    if id_at is not None:
        return _by_id(table, id_at, texts_at, digests)
    if their_at is not None or table.has_turn_cells:
        return _by_record(table, texts_at, digests)
    return ((number, cells, "") for number, cells in table.rows)


def _by_id(table: Table, id_at: int, texts_at: Sequence[int], digests: Digests) -> Iterator[_PlacedRow]:
    value = next(filter(is_id, column_of(table.sample, id_at)), "")
    digest = ""
    for number, cells in table.rows:
        if id_at < len(cells) and cells[id_at] != value and is_id(cells[id_at]) and cells != table.header:
            value, digest = cells[id_at], ""
        if not digest and (text := cell_at(cells, texts_at[0]) or cell_at(cells, texts_at[-1])):
            digest = digests.of_id(value, text)
        yield number, cells, digest


def _by_record(table: Table, texts_at: Sequence[int], digests: Digests) -> Iterator[_PlacedRow]:
    """For records that are whole conversations: a list of turns, or a row with both sides."""
    for number, record in groupby(table.rows, itemgetter(0)):
        rows = [cells for _, cells in record]
        digest = ""
        if isinstance(rows[0], TurnCells):
            digest = digests.of_whole([cells[at] for cells in rows for at in texts_at])
        for cells in rows:
            if len(texts_at) > 1 and not digest:
                yield number, cells, digests.of_whole([cell_at(cells, at) for at in texts_at])
            else:
                yield number, cells, digest
