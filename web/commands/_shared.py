"""What the commands that work on a model share."""

import sys
from collections.abc import Iterable
from datetime import datetime

from core.starter import STARTER_MODELS, install_starter
from core.store import Model, Store
from core.store.jobs import Progress


def find_model(store: Store, name: str) -> Model:
    if name in STARTER_MODELS:
        install_starter(store)
    return store.models.get(name)


def follow(steps: Iterable[Progress], label: str) -> int:
    """Runs a job, with a bar on a terminal, and returns how far it took it."""
    from tqdm import tqdm

    steps = iter(steps)
    first = last = next(steps, Progress(0, 0))
    options = {"desc": label, "unit": " sentences", "unit_scale": True, "leave": False, "dynamic_ncols": True}
    with tqdm(total=first.total, initial=first.done, disable=not sys.stderr.isatty(), **options) as bar:  # type: ignore[call-overload]
        for last in steps:
            bar.update(last.done - bar.n)
    return last.done - first.done


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def local_time(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%Y-%m-%d %H:%M}"


def audience(model: Model) -> str:
    if model.public:
        return f"{model.name} is public: everyone who reaches the server is offered its text."
    return f"{model.name} is private: its text is offered to the owner, and to those who hold one of its keys."
