import shlex
from contextlib import ExitStack, closing, suppress

import click

from core.errors import Conflict, NotFound
from core.importing import jobs
from core.importing.batch import Batch, checked
from core.importing.planning import Plan, Repeat, plan
from core.reading import ColumnNeeded, Options, Survey, parse_filter
from core.reading.decoding import ENCODING_NAMES
from core.server.failures import REDIS_ERRORS
from core.store import Model, Store
from core.store.imports import State
from web.commands import open_store
from web.commands._shared import audience, counted, find_model, follow, local_time
from web.commands._sources import sources


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--model", "model_name", required=True, help="The model to teach. A new one is private.")
@click.option("--column", help="The column that holds the text: its name, letter or number.")
@click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Keep only such rows. May be repeated.")
@click.option("--encoding", help="Overrules the detected encoding, as in gb18030 or big5.")
@click.option("--force", is_flag=True, help="Teach a file even if the model has had it before.")
def command(
    files: tuple[str, ...],
    model_name: str,
    column: str | None,
    where: tuple[str, ...],
    encoding: str | None,
    force: bool,
) -> None:
    """Teach plain text, CSV, TSV, .xlsx or JSON Lines files; - is standard input.

    All of them are checked before any is taught. Run again, it finishes an import that was cut short.
    """
    options = Options(column, encoding, tuple(map(parse_filter, where)))
    with ExitStack() as stack:
        try:
            batch = stack.enter_context(checked((source, options) for source in sources(files)))
        except ColumnNeeded as error:
            raise click.ClickException(f"{error} Name it with --column.") from None
        store = open_store()
        model = _found_or_made(store, model_name)
        planned = plan(store, model, batch.parts, force)
        for repeat in planned.repeats:
            click.echo(_about_repeat(repeat, model))
        _teach(store, model, batch, planned)


def _found_or_made(store: Store, name: str) -> Model:
    with suppress(NotFound):
        return find_model(store, name)
    with suppress(Conflict):  # Another command has just made it.
        return store.models.create(name)
    return store.models.get(name)


def _teach(store: Store, model: Model, batch: Batch, planned: Plan) -> None:
    if (record := planned.record) is None:
        return
    undo = f"xiawen imports undo {record.id} --model {shlex.quote(model.name)}"
    try:
        with closing(jobs.teach(store, model, batch, planned)) as steps:
            taught = follow(steps, "Teaching")
    except (KeyboardInterrupt, *REDIS_ERRORS):
        click.echo(f"The import was cut short. Run the same command to finish it, or undo it: {undo}", err=True)
        raise
    for file in planned.files:
        click.echo(f"{batch.parts[file].name}: {_about_file(batch.surveys[file])}")
    before = f", after the {record.total - taught:,} taught before it was cut short" if taught < record.total else ""
    click.echo(f"Taught {counted(taught, 'sentence')}{before}. {audience(model)}")
    click.echo(f"To take it back: {undo}")


def _about_file(found: Survey) -> str:
    encoding = found.encoding and ENCODING_NAMES.get(found.encoding, found.encoding)
    facts = [found.format, encoding, found.column and f"column “{found.column}”"]
    text = f"{counted(found.count, 'sentence')} ({', '.join(filter(None, facts))})"
    if not found.skipped:
        return text
    reasons = ", ".join(f"{rows:,} {reason}" for reason, rows in found.skipped.items())
    return f"{text}; skipped {counted(sum(found.skipped.values()), 'row')}: {reasons}"


def _about_repeat(repeat: Repeat, model: Model) -> str:
    name, earlier = repeat.part.name, repeat.earlier
    if earlier is None:
        return f"{name} repeats another of these files, so it is left out. Add --force to teach both."
    if earlier.state is State.DONE:
        return (
            f"{name} was already taught to {model.name} on {local_time(earlier.created)} (import {earlier.id}), "
            "so it changes nothing. Add --force to teach it again."
        )
    return (
        f"{name} is already in import {earlier.id}, which is {earlier.state}, so it changes nothing. "
        "See xiawen imports --help, or add --force to teach it again."
    )
