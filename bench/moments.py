"""Moments of typing to fit on: what had been typed, what was known then, and what came next."""

import random
from collections.abc import Iterator, Sequence
from secrets import token_hex
from typing import NamedTuple

from bench.scratch import taught
from core.models.starter import starter_text
from core.store import Model, Store
from core.store.messages import Personal
from core.suggesting.evaluation import query_for
from core.suggesting.prediction import Query
from core.text.folding import is_han, is_word
from core.text.tail import Tail, read_tail
from core.text.tokens import tokenise
from core.text.turns import Line
from core.text.units import END, units_of

HELD_BACK = 500  # the last lines of each corpus are never fitted on, so that settings can be tried on them
_CHANCE_OF_PREFIX = {1: 0.8, 2: 0.4}  # a typist has often taken a word by then; longer prefixes get the default
_RARE_PREFIX = 0.15


class Moment(NamedTuple):
    model: Model
    tail: Tail
    query: Query
    to_come: list[str]


def moments(store: Store, corpora: Sequence[list[Line]], scale: float = 1.0) -> Iterator[Moment]:
    """One set of weights must serve a large model, the starter text, and a model of a few lines alike."""
    chance = random.Random(1)
    starter = taught(store, starter_text())

    def typing(model: Model, lines: list[Line], most: int, repeats: float) -> Iterator[Moment]:
        return _typing(store, model, lines, most * scale, chance, repeats)

    for corpus in corpora:
        lines = corpus[:-HELD_BACK]
        split = len(lines) - min(3500, len(lines) // 10)
        if lines[0].conversation:
            yield from typing(guarded := taught(store, lines[:split], approved=False), lines[split:], 45_000, 0.0)
            yield from typing(guarded, [line._replace(before=()) for line in lines[split:]], 8_000, 0.0)
            yield from typing(taught(store, lines[:split]), lines[split:], 35_000, 0.0)
            yield from typing(starter, lines[split // 2 :], 5_000, 0.05)
            for size, approved in (0, True), (100, False), (100, True), (2000, False):
                yield from typing(taught(store, lines[:size], approved), lines[2500 + size // 2 :], 2_500, 0.05)
            continue
        yield from typing(taught(store, lines[:split]), lines[split:], 45_000, 0.0)
        yield from typing(taught(store, lines[: split // 2], approved=False), lines[split:], 5_000, 0.0)
        yield from typing(starter, lines[split // 2 :], 12_000, 0.05)
        for size in 0, 100, 2000:
            yield from typing(taught(store, lines[:size]), lines[2500 + size // 2 :], 3_000, 0.05)
        for _ in range(round(40 * scale)):
            # Whoever teaches a few lines mostly goes on to type them, or parts of them.
            few = chance.sample(lines, chance.choice([1, 1, 2, 3, 6, 20]))
            model = taught(store, few * chance.choice([1, 1, 1, 2, 5]))
            first, last, other = few[0].text, few[-1].text, chance.choice(lines).text
            for line in first, _spliced(other, last, chance), _spliced(first, last, chance):
                yield from _line(model, line, Query("", Personal()), chance)


def _typing(
    store: Store, model: Model, lines: list[Line], most: float, chance: random.Random, repeats: float
) -> Iterator[Moment]:
    person, sent = token_hex(), list[Line]()
    for line in lines:
        if chance.random() < 0.004:
            person, sent = token_hex(), []  # somebody new
        if sent and chance.random() < repeats:
            line = chance.choice(sent)
        found = list(_line(model, line.text, query_for(line, store.messages.personal(model, person)), chance))
        yield from found
        if (most := most - len(found)) <= 0:
            return
        store.messages.send(model, person, line.text, conversation=line.conversation)
        sent.append(line)


def _line(model: Model, line: str, query: Query, chance: random.Random) -> Iterator[Moment]:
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
                yield Moment(model, tail, query._replace(text=tail.text), units[index:])


def _spliced(opening: str, ending: str, chance: random.Random) -> str:
    first, second = ([token.text for token in tokenise(line)] for line in (opening, ending))
    words = first[: chance.randrange(3)] + second[chance.randrange(len(second)) :]
    return ("" if is_han(ending) else " ").join(words)
