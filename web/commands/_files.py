"""The files that a command is given."""

import sys
from collections.abc import Iterator
from pathlib import Path

from core.importing.checked import chunks_of, shown_name, spooled
from core.importing.files.inputs import InputFile


def input_files(names: tuple[str, ...]) -> Iterator[InputFile]:
    """A pipe can be read only once, so it is set aside first."""
    for name in names:
        path = Path(name)
        if name == "-":
            with spooled("standard input", chunks_of(sys.stdin.buffer)) as file:
                yield file
            continue
        try:
            pipe = path.open("rb") if path.is_fifo() or path.is_char_device() else None
        except OSError:
            pipe = None  # The reader will meet the same fault, and name it.
        if pipe is None:
            yield InputFile(shown_name(path.name or name), path)
        else:
            with pipe, spooled(shown_name(name), chunks_of(pipe)) as file:
                yield file
