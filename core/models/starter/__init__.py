"""The two models that exist from the first start. Their text is model-written."""

import time
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from core.errors import Conflict, NotFound
from core.models.origins import Origins, Queued
from core.store import Model, Store
from core.store.imports import Import, Part
from core.store.jobs import Job
from core.store.writes import LedgerClosed
from core.text.turns import Line, Turn

STARTER_IMPORT = "starter"
STARTER_MODELS = ("default", "textbook")
TEXTBOOK = ["我喜欢吃苹果", "我喜欢吃香蕉", "她喜欢吃葡萄", "他不喜欢吃香蕉", "他喜欢吃苹果", "她喜欢吃草莓"]


def starter_lines() -> list[str]:
    files = sorted(Path(__file__).parent.glob("*.txt"))
    return [line for file in files for line in file.read_text("utf-8").splitlines()]


def starter_exchanges() -> list[Line]:
    """Each line of these files is a message, a tab, and a reply to it."""
    files = sorted(Path(__file__).parent.glob("exchanges/*.tsv"))
    rows = (line.split("\t") for file in files for line in file.read_text("utf-8").splitlines())
    return [Line(reply, before=(Turn(False, message),)) for message, reply in rows]


def install_starter(store: Store, lines: list[str] | None = None) -> None:
    """Runs once for the life of the data, so what the owner removes stays removed. Safe to race, and to cut short."""
    if store.installation.facts().started:
        return
    _install(store, "default", starter_text() if lines is None else list(map(Line, lines)), teachable=True)
    _install(store, "textbook", list(map(Line, TEXTBOOK)), teachable=False)
    store.installation.mark_started()


def bring_starter_up_to_date(store: Store, model: Model, record: Import) -> None:
    """Format 1's starter text had no exchanges. One that the owner has stopped or undone gains none."""
    with suppress(LedgerClosed):
        job = Job(store, model, record.id, record.token)
        if model.name != "default" or record.token != STARTER_IMPORT or record.removed is not None:
            store.imports.amend(model, replace(record, approved=True), job)
            return
        lines = starter_text()
        store.imports.amend(model, _import_of(lines, record.created), job)
        _teach_the_rest(store, model, lines)


def starter_text() -> list[Line]:
    return [*map(Line, starter_lines()), *starter_exchanges()]


def _import_of(lines: list[Line], created: float) -> Import:
    return Import(STARTER_IMPORT, (Part("Starter text", STARTER_IMPORT, len(lines)),), created, approved=True)


def _install(store: Store, name: str, lines: list[Line], teachable: bool) -> None:
    with suppress(Conflict):
        store.models.create(name, public=True, teachable=teachable)
    with suppress(NotFound, LedgerClosed):  # the owner has removed it already
        model = store.models.get(name)
        with suppress(LedgerClosed):  # another process has listed it
            # All processes share the token, so all may teach it.
            store.imports.put(model, _import_of(lines, time.time()), token=STARTER_IMPORT)
        _teach_the_rest(store, model, lines)


def _teach_the_rest(store: Store, model: Model, lines: list[Line]) -> None:
    job, origins = Job(store, model, STARTER_IMPORT, STARTER_IMPORT), Origins(model, STARTER_IMPORT, approved=True)
    done = job.standing().done
    records = (origins.record(Queued.of(line, with_me=bool(line.before))) for line in lines[done:])
    list(store.sentences.append(model, records, job.ledger, done))
