"""What is to be read, how, and within which limits."""

import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePath
from typing import IO, BinaryIO

from core.errors import Invalid

MEGABYTE = 2**20
MAX_FILE_BYTES = 128 * MEGABYTE
MAX_UNPACKED_BYTES = 256 * MEGABYTE
MAX_LINE_CHARS = 1_000_000
MAX_COLUMNS = 1000
MAX_JSON_DEPTH = 20


@dataclass(frozen=True)
class InputFile:
    """A file that can be read more than once. `name` is what its user calls it, and only its extension is a hint."""

    name: str
    content: Path | IO[bytes]  # an open file may have no name on disk, so that a crash leaves nothing behind

    def open(self) -> BinaryIO:
        """From the start. One reading must end before the next begins."""
        if isinstance(self.content, Path):
            return self.content.open("rb")
        self.content.flush()
        stream = os.fdopen(os.dup(self.content.fileno()), "rb")
        stream.seek(0)
        return stream

    @property
    def size(self) -> int:
        with self.open() as stream:
            return stream.seek(0, os.SEEK_END)

    @property
    def extension(self) -> str:
        return PurePath(self.name).suffix.lower()


@dataclass(frozen=True)
class Options:
    """The user's say. A row is kept if, in each column that `where` names, it has one of the values given."""

    column: str | None = None
    encoding: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    me: tuple[str, ...] = ()  # alternatives, each a speaker's name or COLUMN=VALUE
    conversation: str | None = None  # the column that tells conversations apart


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    XLSX = "xlsx"
    JSONL = "jsonl"


class Skip(StrEnum):
    """Why a row gave no sentence, in words that follow a count of rows."""

    EMPTY = "empty"
    TITLE = "title or repeated header"
    FILTERED = "left out by the filter"
    CONTROL = "with control characters"
    OTHER_SHEET = "on a sheet without the column"


def split_me(options: Options) -> tuple[list[str], list[tuple[str, str]]]:
    """The speakers that are given by name alone, and those given as COLUMN=VALUE."""
    filters = [who for who in options.me if "=" in who or "＝" in who]
    return [who for who in options.me if who not in filters], list(map(parse_filter, filters))


def parse_filter(text: str) -> tuple[str, str]:
    """`role=agent` as an item of `Options.where`."""
    column, equals, value = text.replace("＝", "=").partition("=")
    if not equals or not column.strip():
        raise Invalid("The filter “{filter}” is not of the form column=value: write it like role=agent.", filter=text)
    return column.strip(), value.strip()
