"""Judges the append-only files before a server opens them: given a part of them, it may start empty and overwrite it.

They are a snapshot (the base), the writes since then (the increments), and a manifest that lists them.
"""

from contextlib import suppress
from pathlib import Path

from core.errors import Unavailable
from core.store.embedded.folder import Folder


def refuse_incomplete(folder: Folder) -> None:
    if part := _missing_part(folder):
        raise Unavailable(
            "The data in {folder} is incomplete: {part} is missing, empty or out of date. Nothing was changed. "
            "Copy the whole folder again while Xiawen is stopped. Or move it away, and run xiawen restore.",
            folder=folder.path,
            part=part.relative_to(folder.path),
        )


def record_length(folder: Folder) -> None:
    """Notes how long the newest increment is. A server cannot tell that a file was cut between two writes."""
    with suppress(OSError):  # The disk may be full.
        if newest := max(_increments(folder), key=_number, default=None):
            record = f"{newest.name} {newest.stat().st_size}"
            if record != _read(folder.last_length):
                folder.last_length.touch(mode=0o600)
                folder.last_length.write_text(record)


def has_shrunk(folder: Folder) -> bool:
    name, _, length = _read(folder.last_length).partition(" ")
    file = folder.append_only / name
    return length.isdecimal() and file.is_file() and file.stat().st_size < int(length)


def _missing_part(folder: Folder) -> Path | None:
    if not folder.last_length.exists() and not any(folder.append_only.glob("*")):
        return None  # It has never held data.
    # A line reads "file NAME seq 1 type b". Type h marks a file that is no longer needed.
    lines = [line.split() for line in _read(folder.manifest).splitlines()]
    bases, increments = (
        [folder.append_only / words[1] for words in lines if words[4:6] == ["type", kind]] for kind in "bi"
    )
    if not bases or not increments:
        return folder.manifest
    for file in bases + increments:
        if not file.is_file() or (file in bases and not file.stat().st_size):
            return file
    last_listed = max(map(_number, increments))
    if any(_number(file) > last_listed and file.stat().st_size for file in _increments(folder)):
        return folder.manifest
    return None


def _increments(folder: Folder) -> list[Path]:
    return list(folder.append_only.glob("appendonly.aof.*.incr.aof"))


def _number(increment: Path) -> int:
    return int(increment.name.split(".")[2])


def _read(file: Path) -> str:
    return file.read_text(errors="replace") if file.exists() else ""
