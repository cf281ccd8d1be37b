"""One pass over a file, which checks it and yields its sentences."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import chain, count, islice, repeat
from unicodedata import normalize

from core.errors import Invalid, TooLarge
from core.importing.files import columns
from core.importing.files.conversations import Conversations, RawTurn
from core.importing.files.decoding import detect_encoding, read_lines
from core.importing.files.delimited import read_delimited
from core.importing.files.digests import Digests
from core.importing.files.formats import is_workbook, text_format
from core.importing.files.inputs import Format, InputFile, Options, Skip
from core.importing.files.jsonlines import read_json_lines
from core.importing.files.paragraphs import split_paragraph
from core.importing.files.rows import table_turns
from core.importing.files.selection import Selection, select
from core.importing.files.speakers import common_speakers, speaker_columns
from core.importing.files.table import Table
from core.importing.files.workbook import read_workbook
from core.text.sentence import clean_sentence
from core.text.turns import Line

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
    speaker_column: str | None
    speakers: list[str]  # that column's values in the first rows, commonest first


@dataclass(frozen=True)
class Survey(Layout):
    """What a file would teach."""

    column: str | None  # none for plain text
    sheets: tuple[str, ...]  # the sheets that are read, of a workbook
    count: int  # of my sentences, which `preview` begins
    skipped: dict[Skip, int]
    preview: tuple[str, ...]
    checksum: str  # of both sides' sentences in order, and so the same for the same text in any format
    conversation_column: str | None
    conversations: int  # those in which "me" speaks; none where the file does not tell them apart
    their_turns: int


def survey(file: InputFile, options: Options, keep: Callable[[list[Line]], object] = lambda block: None) -> Survey:
    """Reads the whole file, handing my sentences to `keep` in blocks, and either describes it or raises `Invalid`."""
    checksum = hashlib.sha256()
    total = 0
    preview: list[Line] = []
    conversations = Conversations(with_context=bool(options.me))
    with _opened(file, options) as reading:
        chosen = reading.choose(options)
        stream = conversations.lines(reading.turns(), reading.sentences_of)
        while block := list(islice(stream, _BLOCK_SENTENCES)):
            checksum.update(("\n".join([line.text for line in block]) + "\n").encode())
            preview = preview or block[:PREVIEW_SENTENCES]
            total += len(block)
            keep(block)
        if not total and conversations.their_turns and chosen and chosen.mine:
            raise Invalid(
                "No row of {file} with text is from “{who}”: choose from the file's own speakers, such as {examples}.",
                who=", ".join(options.me),
                examples=columns.sample_values(reading.tables, chosen.mine),
            )
        if not total:
            raise reading.why_empty()
    if conversations.their_turns:
        checksum.update(conversations.their_checksum.digest())
    return Survey(
        **vars(reading.layout()),
        column=chosen.text if chosen else None,
        sheets=tuple(table.sheet for table in reading.tables if table.sheet and chosen and chosen.reads(table)),
        count=total,
        skipped=dict(+reading.skipped),
        preview=tuple(line.text for line in preview),
        checksum=checksum.hexdigest(),
        conversation_column=chosen.conversation if chosen else None,
        conversations=conversations.count,
        their_turns=conversations.their_turns,
    )


def layout(file: InputFile, options: Options) -> Layout:
    """Reads only the start, so it may succeed where `survey` does not."""
    with _opened(file, options) as reading:
        return reading.layout()


class _Reading:
    """An open file, with its format and encoding settled."""

    def __init__(self, file: InputFile, options: Options, resources: ExitStack) -> None:
        self.skipped: Counter[Skip] = Counter()
        self.encoding: str | None = None
        self.chosen: Selection | None = None
        self.tables: list[Table] = []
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

    def layout(self) -> Layout:
        speaker = next(chain(self.chosen.mine if self.chosen else (), speaker_columns(self.tables)), None)
        values = columns.common_values(self.tables)
        return Layout(self.format, self.encoding, values, speaker, common_speakers(speaker, self.tables))

    def choose(self, options: Options) -> Selection | None:
        if self.tables:
            self.chosen = select(options, self.tables)
        elif options.me or options.conversation:
            raise Invalid(
                "{file} is plain text, with no speakers or conversations: import it without naming either, "
                "or save it as a table with a column for each."
            )
        return self.chosen

    def turns(self) -> Iterator[RawTurn]:
        if self.chosen is None:
            return zip(count(1), self.lines, repeat(True), repeat(""))
        return chain.from_iterable(self._turns_by_table(self.chosen))

    def sentences_of(self, number: int, text: str) -> Sequence[str]:
        if "\x1b" in text:
            text = _COLOUR_CODE.sub("", text)
        if not text.isascii():
            # macOS keeps an accent apart from its letter, and a keyboard does not.
            text = normalize("NFC", text)
        elif text.isspace():
            self.skipped[Skip.EMPTY] += 1
            return ()
        try:
            return (clean_sentence(text),)
        except Invalid as refusal:
            return list(self._salvage(number, text, too_long=isinstance(refusal, TooLarge)))

    def why_empty(self) -> Invalid:
        if self.chosen and self.skipped[Skip.FILTERED]:
            return Invalid(
                "No row of {file} passes the filter: check it against the file's own values, such as {examples}.",
                examples=columns.sample_values(self.tables, self.chosen.filters),
            )
        if self.skipped[Skip.CONTROL]:
            return Invalid("Every line of {file} holds control characters: save it as plain text.")
        if self.chosen:
            return columns.ColumnNeeded(
                "The column “{column}” of {file} holds no text: choose another from {columns}.",
                columns.all_columns(self.tables),
                column=self.chosen.text,
            )
        return Invalid("{file} holds no sentences: choose a file with text in it.")

    def _turns_by_table(self, chosen: Selection) -> Iterator[Iterator[RawTurn]]:
        digests = Digests()
        for table in self.tables:
            if chosen.reads(table):
                yield table_turns(table, chosen, digests, self.skipped)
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
