"""Measures what each part of ranking is worth, by switching it off. The weights are not fitted again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from unittest.mock import patch

import click

from bench.moments import HELD_BACK
from bench.scratch import read_lines, scratch_store, taught
from core.models.starter import starter_text
from core.ranking.evidence import Evidence
from core.ranking.features import SourceName
from core.ranking.mixture import Mixture, mix
from core.ranking.paths import Sources
from core.store import Model, Store
from core.suggesting import prediction
from core.suggesting.evaluation import Keystrokes, offers_of, query_for
from core.text.tail import Tail
from core.text.turns import Line

_SOURCES: dict[str, Callable[[SourceName], bool]] = {
    "nothing": lambda name: False,
    "phrases": lambda name: False,
    "contexts of 2 units or more": lambda name: name[0] == "context",
    "contexts of 5 and 8 units": lambda name: name[0] == "context" and name[1] >= 5,
    "word bigrams": lambda name: name[0] == "bigram",
    "skip-grams": lambda name: name[0] == "skip-gram",
    "your own messages": lambda name: name[0] == "own",
    "word lists": lambda name: name[0] == "word list",
    "the latest turns": lambda name: name[0] == "turns",
    "their names and numbers": lambda name: name[0] == "mention",
    "similar replies": lambda name: name[0] in ("replies", "closest replies"),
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
            model = taught(
                store, starter_text() if starter else lines[:-HELD_BACK], starter or not lines[-1].conversation
            )
            for part in _SOURCES:
                with _without(part):
                    click.echo(f"{path.name}\twithout {part}\t{_keys_saved(store, model, lines[-HELD_BACK:]):.1%}")


def _keys_saved(store: Store, model: Model, lines: list[Line]) -> float:
    keys, person = Keystrokes(), token_hex()
    for line in lines:
        keys.type(line.text, offers_of(store, model, query_for(line, person)))
        store.messages.send(model, person, line.text, conversation=line.conversation)
    return keys.saved


@contextmanager
def _without(part: str) -> Iterator[None]:
    def mix_the_rest(tail: Tail, evidence: Evidence, sources: Sources) -> Mixture:
        return mix(tail, evidence, {name: source for name, source in sources.items() if not _SOURCES[part](name)})

    first_units_only = patch("core.suggesting.suggest.grow", lambda mixture, firsts, *_: firsts)
    with first_units_only if part == "phrases" else patch.object(prediction, "mix", mix_the_rest):
        yield


if __name__ == "__main__":
    main()
