import click

from core.importing import jobs
from core.starter import install_starter
from core.store.imports import Imports
from web.commands import open_store
from web.commands._shared import counted, find_model, follow, local_time

_model_option = click.option("--model", "model_name", default="default", show_default=True, help="The import's model.")


@click.group(invoke_without_command=True)
@click.option("--model", "model_name", help="List this model's only.")
@click.pass_context
def command(context: click.Context, model_name: str | None) -> None:
    """List, cancel, resume and undo imports.

    With no command it lists them, with tabs between: id, model, date, state, sentences taught, and files.
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"model_name": model_name}} if model_name else None
        return
    store = open_store()
    if model_name is None:
        install_starter(store)
    for model in [find_model(store, model_name)] if model_name else store.models.all():
        for record in Imports(store).all(model):
            standing = f"{record.done - (record.removed or 0)}/{record.total}"
            click.echo(
                "\t".join((record.id, model.name, local_time(record.created), record.state, standing, record.name))
            )


@command.command()
@click.argument("id")
@_model_option
def cancel(id: str, model_name: str) -> None:
    """Stop an import, and keep what it has taught."""
    store = open_store()
    record = jobs.cancel(store, find_model(store, model_name), id)
    click.echo(
        f"Cancelled after {record.done:,} of {counted(record.total, 'sentence')}. You can resume it, or undo it."
    )


@command.command()
@click.argument("id")
@_model_option
def resume(id: str, model_name: str) -> None:
    """Teach the rest of an import. It needs no file."""
    store = open_store()
    taught = follow(jobs.resume(store, find_model(store, model_name), id), "Teaching")
    click.echo(f"Taught the remaining {counted(taught, 'sentence')}.")


@command.command()
@click.argument("id")
@_model_option
def undo(id: str, model_name: str) -> None:
    """Forget all that an import taught."""
    store = open_store()
    removed = follow(jobs.undo(store, find_model(store, model_name), id), "Undoing")
    click.echo(f"Undone: {counted(removed, 'sentence')} forgotten.")
