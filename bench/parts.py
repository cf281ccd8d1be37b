"""Measures what each part of ranking is worth, by switching it off. The weights are not fitted again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import click

from bench.moments import HELD_BACK
from bench.scratch import read_lines, scratch_store, taught
from core import prediction
from core.evaluation import History, Keys, offers_of
from core.ranking.evidence import Evidence
from core.ranking.mixture import Mixture, mix
from core.ranking.phrases import Phrase
from core.ranking.sources import Name, Sources
from core.starter import starter_lines
from core.store import Model, Store
from core.text.tail import Tail

_SOURCES: dict[str, Callable[[Name], bool]] = {
    "nothing": lambda name: False,
    "phrases": lambda name: False,
    "contexts of 2 units or more": lambda name: name[0] == "context",
    "contexts of 5 and 8 units": lambda name: name[0] == "context" and name[1] >= 5,
    "word bigrams": lambda name: name[0] == "bigram",
    "skip-grams": lambda name: name[0] == "skip-gram",
    "your own messages": lambda name: name[0] == "own",
    "word lists": lambda name: name[0] == "word list",
    "the English pair list": lambda name: name[0] == "pair list",
}


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--starter", is_flag=True, help="Type into the starter text, and teach nothing of the corpus.")
def main(corpora: tuple[Path, ...], starter: bool) -> None:
    """Type the last 500 lines of each of CORPORA into a model of the rest, and print the keys saved."""
    with scratch_store() as store:
        for path in corpora:
            lines = read_lines(path)
            model = taught(store, starter_lines() if starter else lines[:-HELD_BACK])
            for part in _SOURCES:
                with _without(part):
                    click.echo(f"{path.name}\twithout {part}\t{_keys_saved(store, model, lines[-HELD_BACK:]):.1%}")


def _keys_saved(store: Store, model: Model, lines: list[str]) -> float:
    keys, history = Keys(), History()
    for line in lines:
        keys.type(line, offers_of(store, model, history))
        history.add(line)
    return keys.saved


@contextmanager
def _without(part: str) -> Iterator[None]:
    def mix_the_rest(tail: Tail, evidence: Evidence, sources: Sources) -> Mixture:
        return mix(tail, evidence, {name: source for name, source in sources.items() if not _SOURCES[part](name)})

    def first_units_only(mixture: Mixture, firsts: list[Phrase], evidence: Evidence) -> list[Phrase]:
        return firsts

    with (
        patch("core.suggest.grow", first_units_only)
        if part == "phrases"
        else patch.object(prediction, "mix", mix_the_rest)
    ):
        yield


if __name__ == "__main__":
    main()
