"""A store of its own, and models in it, for a tool to work on."""

import secrets
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from core.importing.files.inputs import InputFile, Options
from core.importing.files.reader import survey
from core.models.origins import Origins, Queued
from core.store import Model, Store
from core.store.embedded.program import usable_programs
from core.store.scratch import private_store
from core.text.turns import Line


def scratch_store() -> AbstractContextManager[Store]:
    return private_store(next(usable_programs())[0])


def taught(store: Store, lines: Sequence[Line], approved: bool = True) -> Model:
    """As an import of them would, but for its bookkeeping."""
    model = store.models.create(secrets.token_hex(4))
    origins = Origins(model, "bench", approved)
    records = (origins.record(Queued.of(line, with_me=bool(line.before or line.conversation))) for line in lines)
    list(store.sentences.append(model, records))
    return model


def read_lines(path: Path) -> list[Line]:
    """A .jsonl file is read as conversations, in which "agent" is me."""
    lines: list[Line] = []
    survey(InputFile(path.name, path), Options(me=("agent",) if path.suffix == ".jsonl" else ()), lines.extend)
    return lines
