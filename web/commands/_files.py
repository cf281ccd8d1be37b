"""The files that a command is given, and the options for reading them."""

import sys
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Any

import click

from core.importing.checked import chunks_of, shown_name, spooled
from core.importing.files.inputs import InputFile, Options, parse_filter


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options for reading files, and passes them to it as `options`."""

    @click.option("--column", help="The column that holds the text: its name, letter or number.")
    @click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Keep only such rows. May be repeated.")
    @click.option("--encoding", help="Overrules the detected encoding, as in gb18030 or big5.")
    @click.option("--me", multiple=True, metavar="WHO", help="Your side: a speaker, or COLUMN=VALUE. May be repeated.")
    @click.option("--conversation", metavar="COLUMN", help="The column that tells conversations apart.")
    @wraps(command)
    def with_options(
        column: str | None,
        where: tuple[str, ...],
        encoding: str | None,
        me: tuple[str, ...],
        conversation: str | None,
        **others: Any,
    ) -> None:
        command(options=Options(column, encoding, tuple(map(parse_filter, where)), me, conversation), **others)

    return with_options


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
