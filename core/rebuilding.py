"""Cuts a model's sentences again, after its custom words have changed. The model stays in service."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from core.store import Model, Store
from core.store.jobs import Job, Progress, read_jobs
from core.store.models import no_such_model
from core.store.writes import LedgerClosed

_JOB = "rebuild"
_STEP_IDS = 1024


class Rebuild(NamedTuple):
    progress: Progress  # in sentence ids
    alive: bool


def unfinished_rebuild(store: Store, model: Model) -> Rebuild | None:
    (standing,) = read_jobs(store, model, [_JOB])
    return Rebuild(Progress(standing.done, last_sentence_id(store, model)), standing.alive) if standing.token else None


def mark_for_rebuild(store: Store, model: Model) -> None:
    """Call this before changing the words, so that a crash between the two cannot hide the need."""
    _take(store, model, from_start=True)


def rebuild(store: Store, model: Model, from_start: bool = False) -> Iterator[Progress]:
    """Goes on from where an unfinished rebuild stopped. A newer one takes over from it."""
    job = _take(store, model, from_start)
    with job.running():
        model, last_id = _latest(store, model), last_sentence_id(store, model)
        done = read_jobs(store, model, [_JOB])[0].done
        yield Progress(done, last_id)
        while done < last_id:
            first, done = done + 1, min(done + _STEP_IDS, last_id)
            _recut(store, model, first, done)
            model = recut_if_stale(store, model, first, done)
            job.write(("HSET", job.key, "done", done))
            yield Progress(done, last_id)
        job.write(("DEL", job.key, store.keys.model(model.id).lease(_JOB)))


def recut_if_stale(store: Store, model: Model, first_id: int, last_id: int) -> Model:
    """For a long writer: if the words changed while it cut these, the rebuild may have passed them by already."""
    while (latest := _latest(store, model)).custom_words != model.custom_words:
        model = latest
        _recut(store, model, first_id, last_id)
    return latest


def _recut(store: Store, model: Model, first_id: int, last_id: int) -> None:
    sum(store.sentences.recut(model, store.sentences.records(model, first_id, last_id)))


def _take(store: Store, model: Model, from_start: bool) -> Job:
    while True:
        job = Job(store, model, _JOB, read_jobs(store, model, [_JOB])[0].token)
        with suppress(LedgerClosed):
            job.take(("HSET" if from_start else "HSETNX", job.key, "done", 0))
            return job


def _latest(store: Store, model: Model) -> Model:
    latest = store.models.get(model.name)
    if latest.id != model.id:
        raise no_such_model(model.name)
    return latest


def last_sentence_id(store: Store, model: Model) -> int:
    return int(store.client.hget(store.keys.model(model.id).totals, "last_id") or 0)
