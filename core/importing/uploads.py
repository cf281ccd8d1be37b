"""The two steps of an import from a page. Each reads the files anew, so nothing is kept between them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from core.errors import Conflict, Invalid
from core.importing import jobs
from core.importing.batch import checked, part_of
from core.importing.planning import plan
from core.reading import Layout, Options, Source, Survey, layout, survey
from core.store import Model, Store
from core.store.imports import Part
from core.store.jobs import Progress


class Look(NamedTuple):
    """What one file would teach, or why it cannot."""

    name: str
    options: Options
    layout: Layout | None
    survey: Survey | None = None
    part: Part | None = None
    problem: Invalid | None = None


def preview(store: Store, options: list[Options], sources: Sequence[Source]) -> Iterator[list[Look]]:
    yield [_look(*file) for file in zip(sources, options, strict=True)]


def teach(
    store: Store, into: Model | str, options: list[Options], force: bool, once: str | None, sources: Sequence[Source]
) -> Iterator[Progress]:
    """`into` is a model, or the name of a new one, which is made only once the files have passed."""
    with checked(zip(sources, options, strict=True)) as batch:
        model = store.models.create(into) if isinstance(into, str) else into
        planned = plan(store, model, batch.parts, force, once)
        if planned.record is None:
            raise Conflict("{model} has had this text already, so nothing was changed.", model=model.name)
        yield from jobs.teach(store, model, batch, planned)


def _look(source: Source, options: Options) -> Look:
    try:
        found = survey(source, options)
    except Invalid as problem:
        with suppress(Invalid):
            return Look(source.name, options, layout(source, options), problem=problem)
        return Look(source.name, options, None, problem=problem)
    return Look(source.name, options, found, found, part_of(source, found))
