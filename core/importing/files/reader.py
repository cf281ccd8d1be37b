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
from core.importing.files import columns
from core.importing.files.decoding import detect_encoding, read_lines
from core.importing.files.delimited import read_delimited
from core.importing.files.formats import is_workbook, text_format
from core.importing.files.inputs import Format, InputFile, Options, Skip
from core.importing.files.jsonlines import read_json_lines
from core.importing.files.paragraphs import split_paragraph
from core.importing.files.table import Table
from core.importing.files.workbook import read_workbook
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
    encoding: str | None  # none for a workbook
    columns: dict[str, list[str]]  # each with its commonest values in the first rows


@dataclass(frozen=True)
class Survey(Layout):
    """What a file would teach."""

    column: str | None  # none for plain text
    sheets: tuple[str, ...]  # the sheets that are read, of a workbook
    count: int
    skipped: dict[Skip, int]
    preview: tuple[str, ...]
    checksum: str  # of the sentences in order, and so the same for the same text in any format


def survey(file: InputFile, options: Options, keep: Callable[[list[str]], object] = lambda block: None) -> Survey:
    """Reads the whole file, handing its sentences to `keep` in blocks, and either describes it or raises `Invalid`."""
    checksum = hashlib.sha256()
    count = 0
    preview: list[str] = []
    with _opened(file, options) as reading:
        reading.choose(options)
        stream = reading.sentences()
        while block := list(islice(stream, _BLOCK_SENTENCES)):
            checksum.update(("\n".join(block) + "\n").encode())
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
        checksum=checksum.hexdigest(),
    )


def layout(file: InputFile, options: Options) -> Layout:
    """Reads only the start, so it may succeed where `survey` does not."""
    with _opened(file, options) as reading:
        return Layout(reading.format, reading.encoding, columns.common_values(reading.tables))


class _Reading:
    """An open file, with its format and encoding settled."""

    def __init__(self, file: InputFile, options: Options, resources: ExitStack) -> None:
        self.skipped: Counter[Skip] = Counter()
        self.encoding: str | None = None
        self.column: str | None = None
        self.tables: list[Table] = []
        self.filters: dict[str, set[str]] = {}
        if is_workbook(file):
            self.format = Format.XLSX
            self.tables = read_workbook(file, options, resources)
        else:
            self.encoding = options.encoding or detect_encoding(file)
            lines = resources.enter_context(closing(read_lines(file, self.encoding)))
            first_lines = _first_lines(lines)
            self.lines = chain(first_lines, lines)
            self.format = text_format(file, options, first_lines)
            if self.format is Format.TEXT:
                return
            if self.format is Format.CSV:
                self.tables = [read_delimited(options, first_lines, self.lines)]
            else:
                self.tables = [read_json_lines(options, self.lines)]
        if not any(table.sample and table.columns for table in self.tables):
            raise self.why_empty()

    def choose(self, options: Options) -> None:
        if self.tables:
            self.column = columns.choose_column(options, self.tables)
            self.filters = columns.filters_of(options, self.tables)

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
        if self.skipped[Skip.FILTERED]:
            return Invalid(
                "No row of {file} passes the filter: check it against the file's own values, such as {examples}.",
                examples=columns.sample_values(self.tables, self.filters),
            )
        if self.skipped[Skip.CONTROL]:
            return Invalid("Every line of {file} holds control characters: save it as plain text.")
        if self.column is not None:
            return columns.ColumnNeeded(
                "The column “{column}” of {file} holds no text: choose another from {columns}.",
                columns.all_columns(self.tables),
                column=self.column,
            )
        return Invalid("{file} holds no sentences: choose a file with text in it.")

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
def _opened(file: InputFile, options: Options) -> Iterator[_Reading]:
    """Every refusal passes through here, and is given the file's name for its `{file}`."""
    try:
        with ExitStack() as resources:
            yield _Reading(file, options, resources)
    except OSError as error:
        problem = "{file} cannot be read ({reason}): check its name and permissions."
        raise Invalid(problem, file=file.name, reason=error.strerror) from None
    except Invalid as error:
        error.values["file"] = file.name
        raise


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
