"""Teaching, resuming, cancelling, approving and undoing an import.

The long ones are generators of progress. Their first step takes the job, so a refusal comes before any work.
"""

import time
from collections.abc import Generator
from itertools import islice

from msgspec.structs import replace

from core.errors import Conflict
from core.importing.checked import CheckedFiles
from core.importing.planning import Plan
from core.models.origins import Origins, Queued
from core.models.rebuilding import recut_if_stale
from core.store import Model, Store
from core.store.imports import Import, State
from core.store.jobs import LEASE_SECONDS, Job, Progress, taken_over
from core.store.records import Record, Trust


def teach(store: Store, model: Model, checked: CheckedFiles, planned: Plan) -> Generator[Progress, None, None]:
    record = planned.record
    if record is None:
        return
    if planned.resumes:
        _check_unfinished(record := _when_idle(store, model, record))
    job = store.imports.reopen(model, record) if planned.resumes else store.imports.put(model, record)
    with job.running():
        store.imports.enqueue(model, record, job, checked.blocks(planned.files))
        yield from _teach_queue(store, model, record, job)


def resume(store: Store, model: Model, id: str) -> Generator[Progress, None, None]:
    _check_unfinished(record := _when_idle(store, model, store.imports.get(model, id)))
    store.imports.check_queued(model, record)
    job = store.imports.reopen(model, record)
    with job.running():
        yield from _teach_queue(store, model, record, job)


def cancel(store: Store, model: Model, id: str) -> Import:
    """What it has taught stays, until it is undone."""
    record = store.imports.get(model, id)
    _check_unfinished(record)
    store.imports.close(model, record)
    return store.imports.get(model, id)


def undo(store: Store, model: Model, id: str) -> Generator[Progress, None, None]:
    """Stops the import if it runs, and forgets its sentences. Run again, it goes on from where it was cut short."""
    record = store.imports.get(model, id)
    job = store.imports.close(model, record, to_undo=True)
    with job.running():
        standing = store.imports.get(model, id)
        removed = standing.removed or 0
        yield Progress(removed, standing.done)
        reported = time.monotonic()
        for count in store.sentences.remove(model, store.sentences.of_import(model, standing)):
            removed += count
            if time.monotonic() - reported > 0.25:  # each report is a write to disk
                job.note("removed", removed)
                reported = time.monotonic()
            yield Progress(removed, standing.done)
        store.imports.drop(model, record, job)


def approve(store: Store, model: Model, id: str) -> Generator[Progress, None, None]:
    """Offers its text as it is, also what it has yet to teach. If this is cut short, run it again."""
    record = _when_idle(store, model, store.imports.get(model, id))
    if record.removed is not None:
        _check_unfinished(record)
    if record.approved:
        return
    job = store.imports.begin_approving(model, record)
    with job.running():
        yield Progress(done := 0, record.done)
        for count in store.sentences.revise(model, store.sentences.of_import(model, record), _approved):
            yield Progress(done := done + count, record.done)
        store.imports.amend(model, replace(record, approved=True), job)


def count_guarded(store: Store, model: Model, id: str) -> int:
    sentences = store.sentences.of_import(model, store.imports.get(model, id))
    return sum(bool(each.origin and each.origin.trust is Trust.GUARDED) for _, each in sentences)


def _approved(_: int, record: Record) -> Record:
    origin = record.origin
    return replace(record, origin=replace(origin, trust=Trust.APPROVED) if origin and origin.cues else None)


def _teach_queue(store: Store, model: Model, record: Import, job: Job) -> Generator[Progress, None, None]:
    done = job.standing().done
    yield Progress(done, record.total)
    origins = Origins(model, record.id, record.approved)
    for offset, lines in store.imports.queued(model, record, job, done):
        # Lines that are taught already are passed through too, as they decide what their neighbours count as.
        records = islice(map(origins.record, map(Queued.decode, lines)), max(done - offset, 0), None)
        taught: list[range] = []
        try:
            for ids in store.sentences.append(model, records, job.ledger, done):
                taught.append(ids)
                done += len(ids)
                yield Progress(done, record.total)
        except Conflict:
            raise taken_over() from None
        model = origins.model = recut_if_stale(store, model, taught[0][0], taught[-1][-1])
    store.imports.finish(model, record, job)


def _when_idle(store: Store, model: Model, record: Import) -> Import:
    """Waits out the lease of a process that has just died."""
    deadline = time.monotonic() + LEASE_SECONDS + 0.2
    while record.state in (State.RUNNING, State.APPROVING):
        if time.monotonic() > deadline:
            if record.state is State.APPROVING:
                raise Conflict("{name} is being approved now. Wait for that to finish.", name=record.name)
            raise Conflict("{name} is being taught now. Wait for it, or cancel it.", name=record.name)
        time.sleep(0.1)
        record = store.imports.get(model, record.id)
    return record


def _check_unfinished(record: Import) -> None:
    if record.removed is None and record.done >= record.total:
        raise Conflict("{name} has been taught in full. Undo it to take it back.", name=record.name)
    if not record.is_resumable:
        raise Conflict("{name} is partly undone. Finish undoing it, then import it again.", name=record.name)
