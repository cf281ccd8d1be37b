"""Files that were checked whole, with their sentences set aside, so that what is taught is what was checked."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from core.errors import Unavailable
from core.importing.files.inputs import MAX_FILE_BYTES, InputFile, Options
from core.importing.files.reader import Survey, survey
from core.models.origins import Queued
from core.store.imports import Block, Part, pack
from core.text.turns import Line

_MAX_NAME_CHARS = 120
_CHUNK_BYTES = 1 << 20


class _Place(NamedTuple):
    start: int
    size: int
    sentences: int


class CheckedFiles:
    def __init__(self, spool: IO[bytes]) -> None:
        self.surveys: list[Survey] = []
        self.parts: list[Part] = []
        self._spool = spool
        self._places: list[list[_Place]] = []

    def add(self, file: InputFile, options: Options) -> None:
        places: list[_Place] = []

        def keep(lines: list[Line]) -> None:
            packed = pack([Queued.of(line, bool(options.me)).encode() for line in lines])
            places.append(_Place(self._spool.tell(), len(packed), len(lines)))
            _set_aside(self._spool, packed)

        found = survey(file, options, keep)
        self._places.append(places)
        self.surveys.append(found)
        self.parts.append(part_of(file, options, found))

    def blocks(self, numbers: Iterable[int]) -> Iterator[Block]:
        """The sentences of the files with these numbers, and then the empty block that ends a queue."""
        offset = 0
        for number in numbers:
            for place in self._places[number]:
                self._spool.seek(place.start)
                yield offset, self._spool.read(place.size)
                offset += place.sentences
        yield offset, b""


@contextmanager
def check_files(files: Iterable[tuple[InputFile, Options]]) -> Iterator[CheckedFiles]:
    """Raises at the first fault in any file."""
    with tempfile.TemporaryFile(buffering=0) as spool:
        checked = CheckedFiles(spool)
        for file, options in files:
            checked.add(file, options)
        yield checked


def part_of(file: InputFile, options: Options, found: Survey) -> Part:
    skipped = {why.value: rows for why, rows in found.skipped.items()}
    return Part(file.name, found.checksum, found.count, skipped, bool(options.me))


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(_CHUNK_BYTES), b"")


@contextmanager
def spooled(name: str, chunks: Iterable[bytes]) -> Iterator[InputFile]:
    """A stream as a file with no name on disk. One past the limit is read only far enough to be refused."""
    with tempfile.TemporaryFile(buffering=0) as spool:
        for chunk in chunks:
            _set_aside(spool, chunk)
            if spool.tell() > MAX_FILE_BYTES:
                break
        yield InputFile(name, spool)


def _set_aside(spool: IO[bytes], data: bytes) -> None:
    try:
        while data:
            data = data[spool.write(data) :]
    except OSError as error:
        raise Unavailable(
            "The temporary folder cannot be written to ({reason}). Free some space there, or set TMPDIR.",
            reason=error.strerror,
        ) from None


def shown_name(name: str) -> str:
    """A file's name as it may be stored and printed."""
    return "".join(character if character.isprintable() else " " for character in name)[-_MAX_NAME_CHARS:]
