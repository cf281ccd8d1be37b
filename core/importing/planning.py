"""What teaching some files would do: teach them, finish an import that stopped, or nothing."""

import secrets
import time
from typing import NamedTuple

from core.store import Model, Store
from core.store.imports import Import, Part
from core.store.keys import digest

_ID_CHARS = 8


class Repeat(NamedTuple):
    """A file that is left out, as its sentences are taught by another."""

    part: Part
    earlier: Import | None  # None where the other is among the same files


class Plan(NamedTuple):
    record: Import | None  # None where there is nothing to teach
    files: list[int]  # the numbers of the files that it teaches
    repeats: list[Repeat]
    resumes: bool = False


def plan(
    store: Store,
    model: Model | None,
    parts: list[Part],
    force: bool = False,
    once: str | None = None,
    approved: bool = False,
) -> Plan:
    """For a model, or for one not yet made. It changes nothing. A forced plan repeats only one with the same `once`."""
    earlier = store.imports.all(model) if model else []
    if force:
        record = _new_import(parts, approved, once or secrets.token_hex())
        if record.id not in (other.id for other in earlier):
            return Plan(record, list(range(len(parts))), [])

    known: dict[str, Import | None] = {part.checksum: other for other in earlier for part in other.parts}
    repeats: dict[int, Repeat] = {}
    for file, part in enumerate(parts):
        if part.checksum in known:
            repeats[file] = Repeat(part, known[part.checksum])
        known.setdefault(part.checksum, None)
    if new := [file for file in range(len(parts)) if file not in repeats]:
        return Plan(_new_import([parts[file] for file in new], approved), new, list(repeats.values()))

    for other in earlier:
        if other.is_resumable and (files := _files_of(other, parts)):
            return Plan(other, files, [repeat for file, repeat in repeats.items() if file not in files], resumes=True)
    return Plan(None, [], list(repeats.values()))


def _new_import(parts: list[Part], approved: bool, salt: str = "") -> Import:
    """The same text gets the same id, so of two who start on it at once, only one teaches it."""
    return Import(
        digest(salt, *(part.checksum for part in parts))[:_ID_CHARS], tuple(parts), time.time(), approved=approved
    )


def _files_of(record: Import, parts: list[Part]) -> list[int]:
    """Which of the files are the import's, in its order; none unless they are all there."""
    numbers = {part.checksum: file for file, part in reversed(list(enumerate(parts)))}
    wanted = [part.checksum for part in record.parts]
    return [numbers[each] for each in wanted] if set(wanted) <= set(numbers) else []
