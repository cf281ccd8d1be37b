"""A store of its own, and models in it, for a tool to work on."""

import secrets
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from core.importing.files.inputs import InputFile, Options
from core.importing.files.reader import survey
from core.store import Model, Store
from core.store.embedded.program import usable_programs
from core.store.records import make_record
from core.store.scratch import private_store


def scratch_store() -> AbstractContextManager[Store]:
    return private_store(next(usable_programs())[0])


def taught(store: Store, lines: Sequence[str]) -> Model:
    model = store.models.create(secrets.token_hex(4))
    list(store.sentences.append(model, (make_record(model, line) for line in lines)))
    return model


def read_lines(path: Path) -> list[str]:
    lines: list[str] = []
    survey(InputFile(path.name, path), Options(), lambda block: lines.extend(line.text for line in block))
    return lines
