from pathlib import Path

import click

from core.backup.saving import back_up
from core.settings import Settings
from web.commands import open_store
from web.commands._shared import described, progress_bar


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Write everything to one file: models, sentences, imports, messages, keys and secrets.

    The server may keep running. The file is not encrypted, and only you can read it.
    """
    store = open_store()
    total = sum(store.counts.totals(model).sentences for model in store.models.all())
    with progress_bar("Backing up", total) as reach:
        contents = back_up(store, Settings.from_environment(), file, lambda so_far: reach(so_far.sentences))
    click.echo(f"Backed up {described(contents)} to {file}.")
