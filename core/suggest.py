"""From the text before the caret to the suggestions for it."""

from heapq import nsmallest
from typing import NamedTuple

from msgspec import Struct

from core.ranking import wordlists
from core.ranking.choice import choose
from core.ranking.evidence import Evidence, ask
from core.ranking.mixture import Mixture, mix
from core.ranking.phrases import Phrase, grow
from core.ranking.sources import Source, gather
from core.store import Model, Store
from core.store.evidence import read_evidence
from core.text import writing
from core.text.tail import Tail, read_tail
from core.text.tokens import tokenise


class Suggestion(Struct, frozen=True):
    text: str
    replaces: str
    probability: float


def warm_up() -> None:
    """Loads the dictionaries, so that the first typist does not wait for them."""
    tokenise("下文")
    wordlists.chinese_words()
    wordlists.english_words()
    wordlists.english_pairs()


def observe(store: Store, model: Model, tail: Tail, history: bytes) -> tuple[Evidence, dict[str, Source]]:
    question = ask(tail)
    evidence = read_evidence(store, model, question)
    return evidence, gather(tail, question, evidence, history)


def candidates(tail: Tail, evidence: Evidence, mixture: Mixture, limit: int) -> list[Phrase]:
    probabilities = mixture.probabilities()
    if tail.spaced:
        for mark in writing.CLOSING:
            probabilities.pop(mark, None)
    best = sorted([(-probability, unit) for unit, probability in probabilities.items()])[: limit + 3]
    firsts = [Phrase((unit,), -score) for score, unit in best]
    return grow(mixture, firsts, evidence, floor=firsts[-1].probability / 2 if firsts else 0)


def suggest(store: Store, model: Model, text: str, person: str | None = None, limit: int = 5) -> list[Suggestion]:
    tail = read_tail(text, model.custom_words)
    if tail is None:
        return []
    history, hidden = store.messages.personal(model, person) if person else (b"", b"")
    evidence, sources = observe(store, model, tail, history)
    chosen = choose(candidates(tail, evidence, mix(tail, evidence, sources), limit), tail.prefix, limit)
    slots = [writing.slots(tail, phrase.units) for phrase in chosen]
    wanted = {slot for each in slots for slot in each if slot}
    forms = store.counts.forms(model, wanted) if wanted else {}
    return [
        Suggestion(writing.write(tail, phrase.units, its_slots, forms), tail.replaces, phrase.probability)
        for phrase, its_slots in zip(chosen, slots, strict=True)
    ]
