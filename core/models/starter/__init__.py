"""The two models that exist from the first start. Their text is model-written."""

import time
from contextlib import suppress
from pathlib import Path

from core.errors import Conflict, NotFound
from core.store import Store
from core.store.imports import Import, Part
from core.store.jobs import Job
from core.store.records import make_record
from core.store.writes import LedgerClosed

STARTER_IMPORT = "starter"
STARTER_MODELS = ("default", "textbook")
TEXTBOOK = ["我喜欢吃苹果", "我喜欢吃香蕉", "她喜欢吃葡萄", "他不喜欢吃香蕉", "他喜欢吃苹果", "她喜欢吃草莓"]


def starter_lines() -> list[str]:
    files = sorted(Path(__file__).parent.glob("*.txt"))
    return [line for file in files for line in file.read_text("utf-8").splitlines()]


def install_starter(store: Store, lines: list[str] | None = None) -> None:
    """Runs once for the life of the data, so what the owner removes stays removed. Safe to race, and to cut short."""
    if store.installation.facts().started:
        return
    _install(store, "default", starter_lines() if lines is None else lines, teachable=True)
    _install(store, "textbook", TEXTBOOK, teachable=False)
    store.installation.mark_started()


def _install(store: Store, name: str, lines: list[str], teachable: bool) -> None:
    with suppress(Conflict):
        store.models.create(name, public=True, teachable=teachable)
    with suppress(NotFound, LedgerClosed):  # the owner has removed it already
        model = store.models.get(name)
        record = Import(STARTER_IMPORT, (Part("Starter text", STARTER_IMPORT, len(lines)),), time.time())
        with suppress(LedgerClosed):  # another process has listed it
            store.imports.put(model, record, token=STARTER_IMPORT)  # All share the token, so all may teach it.
        job = Job(store, model, record.id, token=STARTER_IMPORT)
        done = job.standing().done
        records = (make_record(model, line, import_id=STARTER_IMPORT) for line in lines[done:])
        list(store.sentences.append(model, records, job.ledger, done))
