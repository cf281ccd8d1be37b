import click
from msgspec import json

from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from web.commands._shared import open_model


@click.command()
@click.argument("text")
@click.option("--model", "model_name", default="default", show_default=True, help="The model to ask.")
@click.option("--limit", type=click.IntRange(1, 50), default=5, show_default=True, help="How many to print.")
@click.option("--json", "as_json", is_flag=True, help="Print what the API would reply.")
def command(text: str, model_name: str, limit: int, as_json: bool) -> None:
    """Print what may follow TEXT, best first.

    Each line has a suggestion, a tab, and its probability.
    """
    store, model = open_model(model_name)
    found = suggest(store, model, Query(text), limit)
    if as_json:
        click.echo(json.encode({"suggestions": found}))
        return
    for suggestion in found:
        click.echo(f"{suggestion.text.strip()}\t{suggestion.probability:.3f}")
