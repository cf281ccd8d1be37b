"""What the commands that work on a model share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

import click

from core.backup.archive import Contents
from core.models.starter import STARTER_MODELS, install_starter
from core.models.upgrading import upgrade
from core.store import Model, Store
from core.store.jobs import Progress
from web.commands import open_store


def open_models(only: str | None = None) -> Store:
    """The store, upgraded and with the starter models in it. A command about `only` another does not wait for those."""
    store = open_store()
    if store.installation.needs_upgrade():
        click.echo("Upgrading the data to a new format. If this is cut short, the next command finishes it.", err=True)
        upgrade(store)
    if only is None or only in STARTER_MODELS:
        install_starter(store)
    return store


def open_model(name: str) -> tuple[Store, Model]:
    store = open_models(only=name)
    return store, store.models.get(name)


@contextmanager
def progress_bar(label: str, total: int, done: int = 0) -> Iterator[Callable[[int], object]]:
    """Shown only on a terminal. Call what it gives with the number of sentences done."""
    from tqdm import tqdm

    style = {"unit": " sentences", "unit_scale": True, "leave": False, "dynamic_ncols": True, "disable": None}
    with tqdm(desc=label, total=total, initial=done, **style) as bar:  # type: ignore[call-overload]
        yield lambda done: bar.update(done - bar.n)


def follow(steps: Iterable[Progress], label: str) -> int:
    """Runs a job under a progress bar, and returns how far it took it."""
    steps = iter(steps)
    first = last = next(steps, Progress(0, 0))
    with progress_bar(label, first.total, first.done) as reach:
        for last in steps:
            reach(last.done)
    return last.done - first.done


def described(contents: Contents) -> str:
    models, sentences = counted(contents.models, "model"), counted(contents.sentences, "sentence")
    return f"{models}, {sentences} and {counted(contents.messages, 'message')}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def local_time(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%Y-%m-%d %H:%M}"


def audience(model: Model) -> str:
    if model.public:
        return f"{model.name} is public: everyone who reaches the server may use it."
    return f"{model.name} is private: only the owner may use it, and those who hold one of its keys."
