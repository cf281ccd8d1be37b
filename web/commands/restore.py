from pathlib import Path

import click

from core.backup.archive import open_archive
from core.backup.restoring import restore, verify
from core.settings import Settings
from web.commands import open_store
from web.commands._shared import described, local_time, progress_bar


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Remove all the models and messages that are here now.")
def command(file: Path, replace: bool) -> None:
    """Put a backup in the place of everything that is stored.

    The file is checked first, and the old data serves until the new is whole. If it is cut short, run it again.
    """
    with open_archive(file) as archive:
        contents = verify(archive)
        store = open_store()
        with progress_bar("Restoring", contents.sentences) as reach:
            done = restore(store, Settings.from_environment(), archive, replace, lambda so_far: reach(so_far.sentences))
    if done.already:
        click.echo(f"{file} was in place already, and the clearing up after it is now done.")
    else:
        click.echo(f"Restored {described(contents)}, as of {local_time(archive.header.made)}.")
    if done.new_token:
        click.echo("The owner's token is now the backup's. Run xiawen login to sign in, or xiawen token to see it.")
    if done.secret_overruled:
        click.echo("XIAWEN_SECRET is not the backup's, so visitors cannot reach their history. Unset it.", err=True)
