import click

from core.errors import Invalid, TooLarge
from core.importing.files.inputs import Options
from core.importing.files.reader import survey
from core.suggesting.evaluation import evaluate
from core.text.turns import Line
from web.commands._files import input_files, reading_options
from web.commands._shared import open_model, progress_bar

_MOST_LINES = 100_000


@click.command()
@click.argument("name", metavar="FILE")
@click.option("--model", "model_name", default="default", show_default=True, help="The model to measure.")
@reading_options
@click.option("--personal/--no-personal", default=True, help="Whether the typist's earlier lines count as messages.")
def command(name: str, model_name: str, options: Options, personal: bool) -> None:
    """Measure a model on the text of FILE; - is standard input. Nothing is changed.

    Use text that the model was not taught. With --me, each line is typed after the turns before it. Accuracy is of
    the next word, or Chinese character.
    """
    store, model = open_model(model_name)
    lines: list[Line] = []
    for file in input_files((name,)):
        survey(file, options, lines.extend)
    if len(lines) > _MOST_LINES:
        raise TooLarge(
            "This has over {limit} lines, and each takes many suggestions. Give a sample.", limit=_MOST_LINES
        )
    with progress_bar("Typing", len(lines)) as reach:
        report = evaluate(store, model, lines, personal, reach)
    if not report.ranks:
        raise Invalid("This text has no words to measure, only long numbers, addresses or links.")
    click.echo(f"lines: {report.lines}")
    click.echo(f"keys saved: {report.keys.saved:.1%}")
    click.echo(f"top-1 accuracy: {report.accuracy(1):.1%}")
    click.echo(f"top-3 accuracy: {report.accuracy(3):.1%}")
    click.echo(f"perplexity: {report.perplexity:.1f}")
