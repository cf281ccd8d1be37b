"""The backup file: gzipped JSON Lines, a header and then entries. It names no Redis key, and holds no count.

Entries after a `ModelEntry` belong to that model.
"""

import gzip
import os
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct

from core.errors import Conflict, Invalid, Unavailable
from core.store import Model
from core.store.access_keys import AccessKey
from core.store.imports import Import
from core.store.installation import FORMAT_VERSION
from core.store.messages import PersonRecord
from core.store.records import Record

VERSION = 1
SENTENCES_AN_ENTRY = 512
_LONGEST_LINE = 64 << 20


class _Version(Struct):
    """What every later header must keep, so that this program can tell that it is later."""

    xiawen_backup: int
    layout: int = 0  # the store's format, in which cuts and histories are written


class Header(_Version, kw_only=True):
    installation: str
    made: float
    started: bool  # whether the starter text was ever installed
    token: bytes | None
    secret: bytes | None
    needs_upgrade: bool = True  # Format 1 did not say.


class ModelEntry(Struct, tag="model"):
    model: Model
    last_id: int
    access_keys: list[AccessKey]


class ImportEntry(Struct, tag="import"):
    record: Import
    first_id: int
    last_id: int | None


class QueueEntry(Struct, tag="queue"):
    """Some text that the import before it has yet to teach."""

    import_id: str = msgspec.field(name="batch")
    offset: int
    packed: bytes


class SentencesEntry(Struct, tag="sentences"):
    """Sentences whose ids follow each other."""

    first_id: Annotated[int, Meta(ge=1)]
    records: list[Record]


class RebuildEntry(Struct, tag="rebuild"):
    """Some of the model's sentences may not be cut by its custom words yet."""


class End(Struct, tag="end"):
    entries: int


Entry = ModelEntry | ImportEntry | QueueEntry | SentencesEntry | RebuildEntry | PersonRecord
_decode_entry = msgspec.json.Decoder(Entry | End).decode
_UNREADABLE = gzip.BadGzipFile, zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError


class Contents(Struct):
    models: int = 0
    sentences: int = 0
    messages: int = 0

    def count(self, entry: Entry) -> None:
        self.models += isinstance(entry, ModelEntry)
        self.sentences += len(entry.records) if isinstance(entry, SentencesEntry) else 0
        self.messages += len(entry.messages) if isinstance(entry, PersonRecord) else 0


Report = Callable[[Contents], object]
"""Is told what has been written so far."""


class Archive:
    """An open backup file, which may be read more than once."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file = file
        self.name = name
        with self._lines() as lines:
            self.header = self._read_header(lines)

    def entries(self) -> Iterator[Entry]:
        """Raises, at the latest in place of ending, unless the file is whole."""
        with self._lines() as lines:
            next(lines)
            for number, line in enumerate(lines):
                entry = _decode_entry(line)
                if not isinstance(entry, End):
                    yield entry
                elif entry.entries == number and next(lines, None) is None:  # Reading on tests gzip's checksum.
                    return
                else:
                    raise self.damaged()
            raise EOFError

    def damaged(self) -> Invalid:
        return Invalid("{name} is damaged, so nothing was restored. Use another copy of it.", name=self.name)

    def _read_header(self, lines: Iterator[bytes]) -> Header:
        try:
            line = next(lines, b"")
            version = msgspec.json.decode(line, type=_Version)
        except _UNREADABLE:
            raise Invalid(
                "{name} is not a Xiawen backup. Give a file as xiawen backup wrote it.", name=self.name
            ) from None
        if version.xiawen_backup > VERSION or version.layout > FORMAT_VERSION:
            raise Conflict(
                "{name} was made by a newer Xiawen, in a format that this one cannot read. Upgrade Xiawen. "
                "Nothing was changed.",
                name=self.name,
            )
        return msgspec.json.decode(line, type=Header)

    @contextmanager
    def _lines(self) -> Iterator[Iterator[bytes]]:
        try:
            self._file.seek(0)
            with gzip.open(self._file) as unpacked:
                yield iter(lambda: unpacked.readline(_LONGEST_LINE), b"")
        except EOFError:
            raise Invalid("{name} is cut short, so nothing was restored. Copy it again.", name=self.name) from None
        except _UNREADABLE:
            raise self.damaged() from None
        except OSError as error:
            raise _unreadable(self.name, error) from None


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        _refuse_special(path)
        file = path.open("rb")
    except OSError as error:
        raise _unreadable(str(path), error) from None
    with file:
        yield Archive(file, str(path))


def write_archive(path: Path, header: Header, entries: Iterable[Entry]) -> None:
    """The file is whole and on disk before it takes the path, and only its owner can read it."""
    try:
        _check_replaceable(path, header)
        with _replacing(path.resolve()) as file, gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as packed:
            packed.write(msgspec.json.encode(header) + b"\n")
            written = 0
            for entry in entries:
                packed.write(msgspec.json.encode(entry) + b"\n")
                written += 1
            packed.write(msgspec.json.encode(End(written)) + b"\n")
    except OSError as error:
        raise Unavailable(
            "{name} cannot be written: {cause}. Mend that, or choose another place.", name=path, cause=error.strerror
        ) from None


def _check_replaceable(path: Path, header: Header) -> None:
    """Typing backup for restore on a new machine must not cost the only copy."""
    _refuse_special(path)
    if not path.exists() or not path.stat().st_size:
        return
    with suppress(Invalid, Conflict), open_archive(path) as earlier:
        if earlier.header.installation == header.installation:
            return
    raise Conflict(
        "{name} exists, and is not an earlier backup of this data. Choose another name, or delete it first.", name=path
    )


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix="xiawen-backup-", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    if os.name == "posix":  # The new name is on disk only once its folder is.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _refuse_special(path: Path) -> None:
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise Invalid("{name} is a folder, a pipe or a device. Give the name of a file.", name=path)


def _unreadable(name: str, error: OSError) -> Invalid:
    return Invalid("{name} cannot be read: {cause}. Check the path.", name=name, cause=error.strerror)
