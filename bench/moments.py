"""Moments of typing to fit on: what had been typed, what was known then, and what came next."""

import random
from collections.abc import Iterator, Sequence
from secrets import token_hex
from typing import NamedTuple

from bench.scratch import taught
from core.models.starter import starter_lines
from core.store import Model, Store
from core.store.messages import Personal
from core.suggesting.prediction import Query
from core.text.folding import is_han, is_word
from core.text.tail import Tail, read_tail
from core.text.tokens import tokenise
from core.text.units import END, units_of

HELD_BACK = 500  # the last lines of each corpus are never fitted on, so that settings can be tried on them
_CHANCE_OF_PREFIX = {1: 0.8, 2: 0.4}  # a typist has often taken a word by then; longer prefixes get the default
_RARE_PREFIX = 0.15


class Moment(NamedTuple):
    model: Model
    tail: Tail
    query: Query
    to_come: list[str]


def moments(store: Store, corpora: Sequence[list[str]], scale: float = 1.0) -> Iterator[Moment]:
    """One set of weights must serve a large model, the starter text, and a model of a few lines alike."""
    chance = random.Random(1)
    starter = taught(store, starter_lines())
    for corpus in corpora:
        lines = corpus[:-HELD_BACK]
        split = len(lines) - min(3500, len(lines) // 10)
        yield from _typing(store, taught(store, lines[:split]), lines[split:], 45_000 * scale, chance, repeats=0.0)
        yield from _typing(store, starter, lines[split // 2 :], 12_000 * scale, chance, repeats=0.05)
        for size in 0, 100, 2000:
            yield from _typing(
                store, taught(store, lines[:size]), lines[2500 + size // 2 :], 3_000 * scale, chance, repeats=0.05
            )
        for _ in range(round(40 * scale)):
            # Whoever teaches a few lines mostly goes on to type them, or parts of them.
            few = chance.sample(lines, chance.choice([1, 1, 2, 3, 6, 20]))
            model = taught(store, few * chance.choice([1, 1, 1, 2, 5]))
            for line in few[0], _spliced(chance.choice(lines), few[-1], chance), _spliced(few[0], few[-1], chance):
                yield from _line(model, line, Personal(), chance)


def _typing(
    store: Store, model: Model, lines: list[str], most: float, chance: random.Random, repeats: float
) -> Iterator[Moment]:
    person, sent = token_hex(), list[str]()
    for line in lines:
        if chance.random() < 0.004:
            person, sent = token_hex(), []  # somebody new
        if sent and chance.random() < repeats:
            line = chance.choice(sent)
        found = list(_line(model, line, store.messages.personal(model, person), chance))
        yield from found
        if (most := most - len(found)) <= 0:
            return
        store.messages.send(model, person, line)
        sent.append(line)


def _line(model: Model, line: str, typist: Personal, chance: random.Random) -> Iterator[Moment]:
    places: list[tuple[int, str]] = []
    at = 0
    for token in tokenise(line):
        at = max(at, line.find(token.text, at))
        places += [(at + index, unit) for index, unit in enumerate(units_of(token.key) or [END])]
        at += len(token.text)
    units = [*(unit for _, unit in places), END]
    for index, (at, unit) in enumerate(places):
        touching = at > 0 and line[at - 1].isalnum() and not is_han(line[at - 1])
        texts = [line[:at] + " " * touching] if unit != END else []
        if is_word(unit) and not is_han(unit):
            lengths = range(1, len(unit) + 1)
            texts += [line[: at + n] for n in lengths if chance.random() < _CHANCE_OF_PREFIX.get(n, _RARE_PREFIX)]
        for tail in filter(None, map(read_tail, texts)):
            if unit.startswith(tail.prefix):
                yield Moment(model, tail, Query(tail.text, typist), units[index:])


def _spliced(opening: str, ending: str, chance: random.Random) -> str:
    first, second = ([token.text for token in tokenise(line)] for line in (opening, ending))
    words = first[: chance.randrange(3)] + second[chance.randrange(len(second)) :]
    return ("" if is_han(ending) else " ").join(words)
