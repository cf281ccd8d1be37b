"""The two steps of an import from a page. Each reads the files anew, so nothing is kept between them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from core.errors import Conflict, Invalid
from core.importing import jobs
from core.importing.checked import check_files, part_of
from core.importing.files.inputs import InputFile, Options
from core.importing.files.reader import Layout, Survey, layout, survey
from core.importing.planning import plan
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


def preview(store: Store, options: list[Options], files: Sequence[InputFile]) -> Iterator[list[Look]]:
    yield list(map(_look, files, options))


def teach(
    store: Store,
    into: Model | str,
    options: list[Options],
    force: bool,
    approved: bool,
    once: str | None,
    files: Sequence[InputFile],
) -> Iterator[Progress]:
    """`into` is a model, or the name of a new one, which is made only once the files have passed."""
    with check_files(zip(files, options, strict=True)) as checked:
        model = store.models.create(into) if isinstance(into, str) else into
        planned = plan(store, model, checked.parts, force, once, approved)
        if planned.record is None:
            raise Conflict("{model} has had this text already, so nothing was changed.", model=model.name)
        yield from jobs.teach(store, model, checked, planned)


def _look(file: InputFile, options: Options) -> Look:
    try:
        found = survey(file, options)
    except Invalid as problem:
        with suppress(Invalid):
            return Look(file.name, options, layout(file, options), problem=problem)
        return Look(file.name, options, None, problem=problem)
    return Look(file.name, options, found, found, part_of(file, options, found))
