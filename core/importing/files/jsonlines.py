"""JSON Lines: each line is a record, a bare string, or a conversation of either."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from core.errors import Invalid, TooLarge
from core.importing.files.cells import as_key, names_text
from core.importing.files.inputs import MAX_JSON_DEPTH, Options
from core.importing.files.table import SAMPLE_ROWS, Cells, Table, check_width, column_names

Record = dict[str, str]

_CONVERSATION_KEYS = ("messages", "conversation", "conversations", "dialog", "dialogue", "turns", "sentences")
_RECORDS_WITH_KEYS = 1000
_MAX_KEY_CHARS = 200
# Numbers stay as they were written, to be compared with a filter's value.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False).decode
_cached_key = lru_cache(maxsize=4096)(as_key)


def read_json_lines(options: Options, lines: Iterator[str]) -> Table:
    """A table whose columns are the keys of the first records. Nested keys are joined with dots."""
    records = _records(options, lines)
    head = list(islice(records, _RECORDS_WITH_KEYS))
    names: dict[str, str] = {}
    for _, record in head:
        for key in record:
            names.setdefault(_cached_key(key), key)
        check_width(len(names))

    def cells(record: Record) -> Cells:
        values = {_cached_key(key): value for key, value in record.items()}
        return [values.get(name, "") for name in names]

    columns = column_names(list(names.values()), len(names))
    sample = [cells(record) for _, record in head[:SAMPLE_ROWS]]
    return Table(columns, columns, sample, ((number, cells(record)) for number, record in chain(head, records)))


def _records(options: Options, lines: Iterator[str]) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        # Bare brackets and closing commas are what is left of an array written an item a line.
        text = line.strip().removesuffix(",")
        if text in ("", "[", "]"):
            continue
        try:
            for item in _items(_decode(text), options):
                yield number, dict(_fields(item if isinstance(item, dict) else {"text": item}))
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


def _items(value: object, options: Options) -> list[object]:
    """The turns of a conversation, or else the one value."""
    if isinstance(value, dict):
        for key in _CONVERSATION_KEYS:
            if isinstance(turns := value.get(key), list) and not _has_own_text(value, options):
                return turns
    return value if isinstance(value, list) else [value]


def _has_own_text(record: dict[str, object], options: Options) -> bool:
    keys = [key for key, value in record.items() if isinstance(value, str)]
    return as_key(options.column) in map(as_key, keys) if options.column else any(map(names_text, keys))


def _fields(record: dict[str, object], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, str]]:
    if depth > MAX_JSON_DEPTH:
        raise RecursionError
    for key, value in record.items():
        name = (prefix + key)[:_MAX_KEY_CHARS]
        if isinstance(value, dict):
            yield from _fields(value, name + ".", depth + 1)
        elif isinstance(value, list):
            yield name, " ".join(item for item in value if isinstance(item, str))
        else:
            yield name, "" if value is None else str(value).strip()
