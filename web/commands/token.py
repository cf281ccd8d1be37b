import click

from core.access.credentials import Credentials
from core.settings import Settings
from web.commands import open_store


@click.command()
@click.option("--rotate", is_flag=True, help="Replace the token first, and sign the owner out everywhere.")
def command(rotate: bool) -> None:
    """Print the owner's token, for the API."""
    credentials = Credentials(open_store(), Settings.from_environment())
    click.echo(credentials.rotate_token() if rotate else credentials.token())
