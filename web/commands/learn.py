import shlex
from contextlib import ExitStack, closing, suppress

import click

from core.errors import Conflict, NotFound
from core.importing import jobs
from core.importing.checked import CheckedFiles, check_files
from core.importing.files.columns import ColumnNeeded
from core.importing.files.decoding import ENCODING_NAMES
from core.importing.files.inputs import Options
from core.importing.files.reader import Survey
from core.importing.planning import Plan, Repeat, plan
from core.models.origins import NEAR_LINES
from core.store import Model, Store
from core.store.failures import REDIS_ERRORS
from core.store.imports import Import, State
from web.commands._files import input_files, reading_options
from web.commands._shared import audience, counted, follow, local_time, open_models


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="FILE...")
@click.option("--model", "model_name", required=True, help="The model to teach. A new one is private.")
@reading_options
@click.option("--force", is_flag=True, help="Teach a file even if the model has had it before.")
@click.option("--approved", is_flag=True, help="Offer the text as it is, names and numbers too. Read it first.")
def command(names: tuple[str, ...], model_name: str, options: Options, force: bool, approved: bool) -> None:
    """Teach plain text, CSV, TSV, .xlsx or JSON Lines files; - is standard input.

    All of them are checked before any is taught. Run again, it finishes an import that was cut short.
    """
    with ExitStack() as stack:
        try:
            checked = stack.enter_context(check_files((file, options) for file in input_files(names)))
        except ColumnNeeded as error:
            raise click.ClickException(f"{error} Name it with --column.") from None
        store = open_models(only=model_name)
        model = _found_or_made(store, model_name)
        planned = plan(store, model, checked.parts, force, approved=approved)
        for repeat in planned.repeats:
            click.echo(_about_repeat(repeat, model))
        _teach(store, model, checked, planned)


def _found_or_made(store: Store, name: str) -> Model:
    with suppress(NotFound):
        return store.models.get(name)
    with suppress(Conflict):  # Another command has just made it.
        return store.models.create(name)
    return store.models.get(name)


def _teach(store: Store, model: Model, checked: CheckedFiles, planned: Plan) -> None:
    if (record := planned.record) is None:
        return
    undo = _imports_command(record, model, "undo")
    try:
        with closing(jobs.teach(store, model, checked, planned)) as steps:
            taught = follow(steps, "Teaching")
    except (KeyboardInterrupt, *REDIS_ERRORS):
        click.echo(f"The import was cut short. Run the same command to finish it, or undo it: {undo}", err=True)
        raise
    for number in planned.files:
        click.echo(f"{checked.parts[number].name}: {_about_file(checked.surveys[number])}")
    before = f", after the {record.total - taught:,} taught before it was cut short" if taught < record.total else ""
    click.echo(f"Taught {counted(taught, 'sentence')}{before}. {audience(model)}")
    click.echo(_about_guard(store, model, record))
    click.echo(f"To take it back: {undo}")


def _about_guard(store: Store, model: Model, record: Import) -> str:
    if record.approved:
        return "It is approved: all of it is offered as it is, names and numbers too."
    if not (guarded := jobs.count_guarded(store, model, record.id)):
        return "No line holds a name, a number or an unknown word, so nothing is held back."
    if any(part.with_me for part in record.parts):
        which = "Its text is"
    else:
        which = f"{counted(guarded, 'line')} with a name, a number or an unknown word {'is' if guarded == 1 else 'are'}"
    return (
        f"{which} held back, and offered only as far as {model.agreement} conversations agree: a name or number needs "
        f"{model.agreement + 1}. Where the file does not tell conversations apart, {NEAR_LINES} lines count as one.\n"
        f"Once you have read it, you can offer it all: {_imports_command(record, model, 'approve')}"
    )


def _imports_command(record: Import, model: Model, action: str) -> str:
    return f"xiawen imports {action} {record.id} --model {shlex.quote(model.name)}"


def _about_file(found: Survey) -> str:
    encoding = found.encoding and ENCODING_NAMES.get(found.encoding, found.encoding)
    facts = [found.format, encoding, found.column and f"column “{found.column}”"]
    text = f"{counted(found.count, 'sentence')} ({', '.join(filter(None, facts))})"
    if found.their_turns:
        among = f" in {counted(found.conversations, 'conversation')}" if found.conversations else ""
        text += f", beside {counted(found.their_turns, 'turn')} of the other side{among}"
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
            + ("" if earlier.approved else f" To offer it as it is: {_imports_command(earlier, model, 'approve')}")
        )
    return (
        f"{name} is already in import {earlier.id}, which is {earlier.state}, so it changes nothing. "
        "See xiawen imports --help, or add --force to teach it again."
    )
