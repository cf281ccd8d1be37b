import sys

import click

from core.models.exporting import bigram_csv, sentence_lines
from web.commands._shared import open_model


@click.command()
@click.option("--model", "model_name", default="default", show_default=True, help="The model to export.")
@click.option("--bigrams", is_flag=True, help="Print the bigram table as CSV instead.")
def command(model_name: str, bigrams: bool) -> None:
    """Print a model's sentences, one a line, in the order taught."""
    for piece in (bigram_csv if bigrams else sentence_lines)(*open_model(model_name)):
        sys.stdout.buffer.write(piece.encode())
