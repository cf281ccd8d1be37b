import sys
from typing import Any

import click

from core.study.skipgrams.inspection import LEFT_SYMBOL, RIGHT_SYMBOL, Inspection


@click.command()
@click.argument("text")
@click.option("-n", type=click.IntRange(1), default=2, show_default=True, help="Tokens in a gram.")
@click.option("-k", type=click.IntRange(0), default=2, show_default=True, help="The most to skip, in total.")
@click.option("--pad-left", is_flag=True, help="Put n - 1 symbols before the text.")
@click.option("--pad-right", is_flag=True, help="Put n - 1 symbols after the text.")
@click.option("--left-symbol", default=LEFT_SYMBOL, show_default=True, help="What --pad-left puts.")
@click.option("--right-symbol", default=RIGHT_SYMBOL, show_default=True, help="What --pad-right puts.")
@click.option("--offset", type=click.IntRange(0), default=0, help="How many grams to pass over.")
@click.option("--limit", type=click.IntRange(1), default=100_000, show_default=True, help="The most to print.")
@click.option("--count", is_flag=True, help="Print only how many there are.")
def command(text: str, n: int, k: int, offset: int, limit: int, count: bool, **padding: Any) -> None:
    """Print the k-skip-n-grams of TEXT, one a line.

    Each is n tokens in order, with at most k skipped in total.
    """
    left, right = (padding[f"{side}_symbol"] if padding[f"pad_{side}"] else None for side in ("left", "right"))
    inspection = Inspection(text, n, k, left, right)
    total = inspection.positions.total
    if note := inspection.note():
        click.echo(note, err=True)
    if count:
        click.echo(total)
        return
    sys.stdout.writelines(" ".join(gram) + "\n" for gram in inspection.grams(offset, limit))
    if offset + limit < total:
        sys.stdout.flush()
        click.echo(f"There are {total:,} in all. For more, raise --limit or pass --offset {offset + limit}.", err=True)
