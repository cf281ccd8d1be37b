"""One pass over a file, which checks it and yields its sentences."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from unicodedata import normalize

from core.errors import Invalid, TooLarge
from core.reading import columns
from core.reading.decoding import detect_encoding, read_lines
from core.reading.delimited import read_delimited
from core.reading.formats import is_workbook, text_format
from core.reading.jsonlines import read_json_lines
from core.reading.paragraphs import split_paragraph
from core.reading.source import Format, Options, Skip, Source
from core.reading.table import Table
from core.reading.workbook import read_workbook
from core.text.sentence import clean_sentence

PREVIEW_SENTENCES = 10
_FIRST_CHARS = 2**16
_BLOCK_SENTENCES = 500
_BROKEN = re.compile("[\0\ud800-\udfff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")


@dataclass(frozen=True)
class Layout:
    """What a file is made of, which is all that its user needs to choose a column or a filter."""

    format: Format
    encoding: str | None
    """None for a workbook."""
    columns: dict[str, list[str]]
    """Each with its commonest values in the first rows."""


@dataclass(frozen=True)
class Survey(Layout):
    """What a file would teach."""

    column: str | None
    """None for plain text."""
    sheets: tuple[str, ...]
    """The sheets that are read, of a workbook."""
    count: int
    skipped: dict[Skip, int]
    preview: tuple[str, ...]
    digest: str
    """Of the sentences in order, and so the same for the same text in any format."""


def survey(source: Source, options: Options, keep: Callable[[list[str]], object] = lambda block: None) -> Survey:
    """Reads the whole file, handing its sentences to `keep` in blocks, and either describes it or raises `Invalid`."""
    digest = hashlib.sha256()
    count = 0
    preview: list[str] = []
    with _opened(source, options) as reading:
        reading.choose(options)
        stream = reading.sentences()
        while block := list(islice(stream, _BLOCK_SENTENCES)):
            digest.update(("\n".join(block) + "\n").encode())
            preview = preview or block[:PREVIEW_SENTENCES]
            count += len(block)
            keep(block)
    if not count:
        raise reading.why_empty()
    return Survey(
        format=reading.format,
        encoding=reading.encoding,
        columns=columns.common_values(reading.tables),
        column=reading.column,
        sheets=tuple(table.sheet for table in reading.tables if table.sheet and reading.reads(table)),
        count=count,
        skipped=dict(+reading.skipped),
        preview=tuple(preview),
        digest=digest.hexdigest(),
    )


def layout(source: Source, options: Options) -> Layout:
    """Reads only the start, so it may succeed where `survey` does not."""
    with _opened(source, options) as reading:
        return Layout(reading.format, reading.encoding, columns.common_values(reading.tables))


class _Reading:
    """An open file, with its format and encoding settled."""

    def __init__(self, source: Source, options: Options, resources: ExitStack) -> None:
        self.source = source
        self.skipped: Counter[Skip] = Counter()
        self.encoding: str | None = None
        self.column: str | None = None
        self.tables: list[Table] = []
        self.filters: dict[str, set[str]] = {}
        if is_workbook(source):
            self.format = Format.XLSX
            self.tables = read_workbook(source, options, resources)
        else:
            self.encoding = options.encoding or detect_encoding(source)
            lines = resources.enter_context(closing(read_lines(source, self.encoding)))
            first_lines = _first_lines(lines)
            self.lines = chain(first_lines, lines)
            self.format = text_format(source, options, first_lines)
            if self.format is Format.TEXT:
                return
            if self.format is Format.CSV:
                self.tables = [read_delimited(source, options, first_lines, self.lines)]
            else:
                self.tables = [read_json_lines(source, options, self.lines)]
        if not any(table.sample and table.columns for table in self.tables):
            raise self.why_empty()

    def choose(self, options: Options) -> None:
        if self.tables:
            self.column = columns.choose_column(self.source, options, self.tables)
            self.filters = columns.filters_of(self.source, options, self.tables)

    def reads(self, table: Table) -> bool:
        return self.column is not None and columns.has_columns(table, [self.column, *self.filters])

    def sentences(self) -> Iterator[str]:
        for number, text in enumerate(self.lines, 1) if self.column is None else self._cells(self.column):
            if "\x1b" in text:
                text = _COLOUR_CODE.sub("", text)
            if not text.isascii():
                # macOS keeps an accent apart from its letter, and a keyboard does not.
                text = normalize("NFC", text)
            elif text.isspace():
                self.skipped[Skip.EMPTY] += 1
                continue
            try:
                yield clean_sentence(text)
            except Invalid as refusal:
                yield from self._salvage(number, text, too_long=isinstance(refusal, TooLarge))

    def why_empty(self) -> Invalid:
        file = self.source.name
        if self.skipped[Skip.FILTERED]:
            return Invalid(
                "No row of {file} passes the filter: check it against the file's own values, such as {examples}.",
                file=file,
                examples=columns.sample_values(self.tables, self.filters),
            )
        if self.skipped[Skip.CONTROL]:
            return Invalid("Every line of {file} holds control characters: save it as plain text.", file=file)
        if self.column is not None:
            return columns.ColumnNeeded(
                "The column “{column}” of {file} holds no text: choose another from {columns}.",
                columns.all_columns(self.tables),
                file=file,
                column=self.column,
            )
        return Invalid("{file} holds no sentences: choose a file with text in it.", file=file)

    def _cells(self, column: str) -> Iterator[tuple[int, str]]:
        for table in self.tables:
            if self.reads(table):
                yield from columns.column_texts(table, column, self.filters, self.skipped)
            else:
                self.skipped[Skip.OTHER_SHEET] += sum(1 for _, cells in table.rows if cells)

    def _salvage(self, number: int, text: str, *, too_long: bool) -> Iterator[str]:
        """What can be taught of a text that is not one sound sentence."""
        if broken := _BROKEN.search(text):
            raise Invalid(
                "Line {line} of {file} holds {code}, a NUL or half of a surrogate pair: remove it.",
                file=self.source.name,
                line=number,
                code=f"U+{ord(broken[0]):04X}",
            )
        if _CONTROL.search(text):
            self.skipped[Skip.CONTROL] += 1
        elif not too_long:
            self.skipped[Skip.EMPTY] += 1
        else:
            for piece in split_paragraph(text):
                try:
                    yield clean_sentence(piece)
                except Invalid:
                    continue  # Nothing visible stood between two pauses.


@contextmanager
def _opened(source: Source, options: Options) -> Iterator[_Reading]:
    try:
        with ExitStack() as resources:
            yield _Reading(source, options, resources)
    except OSError as error:
        raise Invalid(
            "{file} cannot be read ({reason}): check its name and permissions.",
            file=source.name,
            reason=error.strerror,
        ) from None


def _first_lines(lines: Iterator[str]) -> list[str]:
    """Enough of the start to judge the format by."""
    first = []
    chars = 0
    for line in lines:
        first.append(line)
        chars += len(line)
        if chars > _FIRST_CHARS:
            break
    return first
