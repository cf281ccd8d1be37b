import click

from core.importing import jobs
from web.commands._shared import counted, follow, local_time, open_model, open_models

_model_option = click.option("--model", "model_name", default="default", show_default=True, help="The import's model.")


@click.group(invoke_without_command=True)
@click.option("--model", "model_name", help="List this model's only.")
@click.pass_context
def command(context: click.Context, model_name: str | None) -> None:
    """List, cancel, resume, approve and undo imports.

    With no command it lists them, with tabs between: id, model, date, state, sentences taught, files, and whether it is
    approved or guarded.
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"model_name": model_name}} if model_name else None
        return
    store = open_models(only=model_name)
    for model in [store.models.get(model_name)] if model_name else store.models.all():
        for record in store.imports.all(model):
            standing = f"{record.done - (record.removed or 0)}/{record.total}"
            trust = "approved" if record.approved else "guarded"
            click.echo(
                "\t".join(
                    (record.id, model.name, local_time(record.created), record.state, standing, record.name, trust)
                )
            )


@command.command()
@click.argument("id")
@_model_option
def cancel(id: str, model_name: str) -> None:
    """Stop an import, and keep what it has taught."""
    record = jobs.cancel(*open_model(model_name), id)
    click.echo(
        f"Cancelled after {record.done:,} of {counted(record.total, 'sentence')}. You can resume it, or undo it."
    )


@command.command()
@click.argument("id")
@_model_option
def resume(id: str, model_name: str) -> None:
    """Teach the rest of an import. It needs no file."""
    taught = follow(jobs.resume(*open_model(model_name), id), "Teaching")
    click.echo(f"Taught the remaining {counted(taught, 'sentence')}.")


@command.command()
@click.argument("id")
@_model_option
def undo(id: str, model_name: str) -> None:
    """Forget all that an import taught."""
    removed = follow(jobs.undo(*open_model(model_name), id), "Undoing")
    click.echo(f"Undone: {counted(removed, 'sentence')} forgotten.")


@command.command()
@click.argument("id")
@_model_option
def approve(id: str, model_name: str) -> None:
    """Offer an import's text as it is, names and numbers too. Read it first: only an undo takes this back."""
    freed = follow(jobs.approve(*open_model(model_name), id), "Approving")
    click.echo(f"Approved: all of it is offered as it is, with the {counted(freed, 'sentence')} that were guarded.")
