"""JSON Lines: each line is a record, a bare string, or a conversation of either."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from core.errors import Invalid, TooLarge
from core.importing.files.cells import as_key, names_text
from core.importing.files.conversation_column import names_conversation
from core.importing.files.inputs import MAX_JSON_DEPTH, Options
from core.importing.files.table import SAMPLE_ROWS, Cells, Table, TurnCells, check_width, column_names

Record = dict[str, str]

_CONVERSATION_KEYS = ("messages", "conversation", "conversations", "dialog", "dialogue", "turns", "sentences")
_RECORDS_WITH_KEYS = 1000
_MAX_KEY_CHARS = 200
# Numbers stay as they were written, to be compared with a filter's value.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False).decode
_cached_key = lru_cache(maxsize=4096)(as_key)
_names_conversation = lru_cache(maxsize=4096)(names_conversation)


def read_json_lines(options: Options, lines: Iterator[str]) -> Table:
    """A table whose columns are the keys of the first records. Nested keys are joined with dots."""
    records = _records(options, lines)
    head = list(islice(records, _RECORDS_WITH_KEYS))
    names: dict[str, str] = {}
    for _, record, _ in head:
        for key in record:
            names.setdefault(_cached_key(key), key)
        check_width(len(names))

    usual_keys = list(names.values())

    def cells(record: Record, is_turn: bool) -> Cells:
        kind = TurnCells if is_turn else list
        if list(record) == usual_keys:
            return kind(record.values())
        values = {_cached_key(key): value for key, value in record.items()}
        return kind([values.get(name, "") for name in names])

    columns = column_names(usual_keys, len(names))
    sample = [cells(record, is_turn) for _, record, is_turn in head[:SAMPLE_ROWS]]
    rows = ((number, cells(record, is_turn)) for number, record, is_turn in chain(head, records))
    return Table(columns, columns, sample, rows, has_turn_cells=any(is_turn for _, _, is_turn in head))


def _records(options: Options, lines: Iterator[str]) -> Iterator[tuple[int, Record, bool]]:
    """Each with its line number, and whether it is a turn of a line that is a whole conversation."""
    # Bare brackets and closing commas are what is left of an array written an item a line.
    texts = ((number, line.strip().removesuffix(",")) for number, line in enumerate(lines, 1))
    filled = (item for item in texts if item[1] not in ("", "[", "]"))
    first = list(islice(filled, 2))
    for number, text in chain(first, filled):
        try:
            value = _decode(text)
            items = _items(value, options)
            if items is None:
                yield number, _record(value), False
                continue
            # A list that is the whole file is only its rows.
            is_turn = "sentences" not in value if isinstance(value, dict) else len(first) > 1
            ids = _conversation_ids(value, options) if isinstance(value, dict) and len(value) > 1 else {}
            for item in items:
                record = _record(item)
                yield number, record | ids if ids else record, is_turn
        except RecursionError:
            raise TooLarge(
                "Line {line} of {file} nests more than {limit} levels deep: keep the text in a flat record.",
                line=number,
                limit=MAX_JSON_DEPTH,
            ) from None
        except ValueError:
            raise Invalid(
                "Line {line} of {file} is not a whole JSON value: write one record on each line, "
                'such as {{"text": "Hello"}}.',
                line=number,
            ) from None


def _items(value: object, options: Options) -> list[object] | None:
    """The items of a value that is a list of them, such as a conversation."""
    if isinstance(value, dict):
        for key in _CONVERSATION_KEYS:
            if isinstance(turns := value.get(key), list) and not _has_own_text(value, options):
                return turns
    return value if isinstance(value, list) else None


def _conversation_ids(record: dict[str, object], options: Options) -> Record:
    """The keys beside a list of turns that say which conversation they are from."""
    asked = _cached_key(options.conversation or "")
    return {
        key: value
        for key, value in _fields(record)
        if value and key not in _CONVERSATION_KEYS and (_names_conversation(key) or _cached_key(key) == asked)
    }


def _record(item: object) -> Record:
    return dict(_fields(item if isinstance(item, dict) else {"text": item}))


def _has_own_text(record: dict[str, object], options: Options) -> bool:
    keys = [key for key, value in record.items() if isinstance(value, str)]
    return as_key(options.column) in map(as_key, keys) if options.column else any(map(names_text, keys))


def _fields(record: dict[str, object], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, str]]:
    if depth > MAX_JSON_DEPTH:
        raise RecursionError
    for key, value in record.items():
        name = (prefix + key)[:_MAX_KEY_CHARS]
        if isinstance(value, str):
            yield name, value.strip()
        elif isinstance(value, dict):
            yield from _fields(value, name + ".", depth + 1)
        elif isinstance(value, list):
            yield name, " ".join(item for item in value if isinstance(item, str))
        else:
            yield name, "" if value is None else str(value)
