import click

from core.access.credentials import LINK_SECONDS, Credentials
from core.settings import Settings
from web.commands import open_store

_USUAL_ADDRESS = "http://127.0.0.1:8000"


def sign_in_link(credentials: Credentials, url: str) -> str:
    return f"{url.rstrip('/')}/login?code={credentials.make_link_code()}"


@click.command()
@click.option("--url", help="The server's address in your browser.  [default: where `xiawen serve` last listened]")
def command(url: str | None) -> None:
    """Print a sign-in link for the owner."""
    if url and not url.lower().startswith(("http://", "https://")):
        raise click.BadParameter("it must start with http:// or https://.", param_hint="--url")
    store = open_store()
    credentials = Credentials(store, Settings.from_environment())
    click.echo(sign_in_link(credentials, url or store.installation.address() or _USUAL_ADDRESS))
    click.echo(f"The link works once, within {LINK_SECONDS // 60} minutes.", err=True)
