"""Cuts a model's sentences again, after its custom words have changed. The model stays in service."""

from collections.abc import Iterator
from typing import NamedTuple

from core.store import Model, Store
from core.store.jobs import Job, Progress, seize

_JOB = "rebuild"
_STEP_IDS = 1024


class Rebuild(NamedTuple):
    progress: Progress  # in sentence ids
    alive: bool


def unfinished_rebuild(store: Store, model: Model) -> Rebuild | None:
    standing = Job(store, model, _JOB).standing()
    return Rebuild(Progress(standing.done, store.sentences.last_id(model)), standing.alive) if standing.token else None


def mark_for_rebuild(store: Store, model: Model) -> None:
    """Call this before changing the words, so that a crash between the two cannot hide the need."""
    seize(store, model, _JOB, from_start=True)


def rebuild(store: Store, model: Model, from_start: bool = False) -> Iterator[Progress]:
    """Goes on from where an unfinished rebuild stopped. A newer one takes over from it."""
    job = seize(store, model, _JOB, from_start)
    with job.running():
        model, last_id = store.models.latest(model), store.sentences.last_id(model)
        done = job.standing().done
        yield Progress(done, last_id)
        while done < last_id:
            first, done = done + 1, min(done + _STEP_IDS, last_id)
            _recut(store, model, first, done)
            model = recut_if_stale(store, model, first, done)
            job.note("done", done)
            yield Progress(done, last_id)
        job.end()


def recut_if_stale(store: Store, model: Model, first_id: int, last_id: int) -> Model:
    """Cuts new sentences again if the custom words changed as they were taught: a rebuild may have missed them."""
    while (latest := store.models.latest(model)).custom_words != model.custom_words:
        model = latest
        _recut(store, model, first_id, last_id)
    return latest


def _recut(store: Store, model: Model, first_id: int, last_id: int) -> None:
    sum(store.sentences.recut(model, store.sentences.records(model, first_id, last_id)))
