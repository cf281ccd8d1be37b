import click

from core.models import moderation, rebuilding
from web.commands._shared import audience, counted, follow, open_model, open_models


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, create, moderate and delete models.

    With no command it lists them, with tabs between: name, who may use it, who may teach it, and its sentences.
    """
    if context.invoked_subcommand:
        return
    store = open_models()
    for model in store.models.all():
        settings = ("public" if model.public else "private", "visitors teach" if model.teachable else "owner teaches")
        click.echo("\t".join((model.name, *settings, str(store.counts.totals(model).sentences))))


@command.command()
@click.argument("name")
@click.option("--public", is_flag=True, help="Let everyone who reaches the server use it.")
@click.option("--teachable", is_flag=True, help="Let its visitors teach it.")
def create(name: str, public: bool, teachable: bool) -> None:
    """Create an empty model."""
    store = open_models()
    click.echo(f"Created. {audience(store.models.create(name, public, teachable))}")


@command.command("set")
@click.argument("name")
@click.option("--public/--private", default=None, help="Whether everyone who reaches the server may use it.")
@click.option("--teachable/--no-teachable", default=None, help="Whether its visitors may teach it.")
@click.option(
    "--agreement", type=int, help="How many conversations must agree on guarded text; a detail needs one more."
)
def change(name: str, **settings: int | None) -> None:
    """Change who may use and teach a model, and how strict its guard is."""
    store, model = open_model(name)
    model = store.models.update(model, **{setting: on for setting, on in settings.items() if on is not None})
    click.echo(f"{audience(model)} Visitors may {'' if model.teachable else 'not '}teach it.")
    click.echo(f"Guarded text needs {model.agreement} conversations, and a name or a number {model.agreement + 1}.")


@command.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Delete a model, with its keys and everyone's messages in it."""
    store, model = open_model(name)
    size = counted(store.counts.totals(model).sentences, "sentence")
    if not yes:
        click.confirm(f"Delete {name} for good, with its {size} and everyone's messages in it?", abort=True, err=True)
    store.models.delete(model)
    click.echo(f"Deleted {name}.")


@command.command()
@click.argument("name")
@click.argument("text")
def search(name: str, text: str) -> None:
    """Print the sentences that hold TEXT, newest first, each after its id."""
    store, model = open_model(name)
    before = None
    while True:
        sentences, before = moderation.search(store, model, text, before, limit=1000)
        for sentence in sentences:
            click.echo(f"{sentence.id}\t{sentence.text}")
        if before is None:
            return


@command.command()
@click.argument("name")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def forget(name: str, ids: tuple[str, ...]) -> None:
    """Remove sentences, by the ids that search prints."""
    store, model = open_model(name)
    for id in dict.fromkeys(ids):
        store.sentences.forget(model, id)
        click.echo(f"Removed sentence {id}.")


@command.command()
@click.argument("name")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option("--remove", is_flag=True, help="Unblock them instead.")
def block(name: str, words: tuple[str, ...], remove: bool) -> None:
    """Never suggest these words to anyone. Prints the list."""
    store, model = open_model(name)
    if words:
        model = moderation.edit_words(store, model, "blocked", *_change(words, remove))
    click.echo("".join(f"{word}\n" for word in model.blocked), nl=False)


@command.command("words")
@click.argument("name")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option("--remove", is_flag=True, help="Take them off the list instead.")
def custom_words(name: str, words: tuple[str, ...], remove: bool) -> None:
    """Keep these words whole, and rebuild the counts. Prints the list."""
    store, model = open_model(name)
    if words:
        follow(moderation.change_custom_words(store, model, *_change(words, remove)), "Rebuilding")
    click.echo("".join(f"{word}\n" for word in store.models.get(name).custom_words), nl=False)


@command.command()
@click.argument("name")
def rebuild(name: str) -> None:
    """Cut the stored sentences again, or finish a rebuild that was cut short."""
    follow(rebuilding.rebuild(*open_model(name)), "Rebuilding")
    click.echo(f"Rebuilt {name}.")


def _change(texts: tuple[str, ...], remove: bool) -> tuple[list[str], list[str]]:
    words = moderation.parse_words(texts)
    return ([], words) if remove else (words, [])
