"""Predicts the next unit: reads the evidence, gathers the sources, and mixes them."""

from typing import NamedTuple

from core.ranking.evidence import Evidence, ask
from core.ranking.mixture import Mixture, mix
from core.ranking.sources import Sources, sources_at_hand, taught_sources
from core.store import Model, Store
from core.store.messages import Personal
from core.text.tail import Tail


class Query(NamedTuple):
    """All that is known of what somebody is typing."""

    text: str  # before the caret
    typist: str | Personal | None = None  # a person whose messages are stored, or the messages themselves


class Prediction(NamedTuple):
    query: Query  # with the typist's messages in it, so that a further prediction need not read them again
    tail: Tail
    personal: Personal
    evidence: Evidence
    sources: Sources
    mixture: Mixture


def predict(store: Store, model: Model, query: Query, tail: Tail) -> Prediction:
    """`tail` is one reading of the query's text."""
    personal, evidence, sources = observe(store, model, query, tail)
    return Prediction(query._replace(typist=personal), tail, personal, evidence, sources, mix(tail, evidence, sources))


def observe(store: Store, model: Model, query: Query, tail: Tail) -> tuple[Personal, Evidence, Sources]:
    def at_hand(stored: Personal) -> tuple[Personal, Sources]:
        personal = query.typist if isinstance(query.typist, Personal) else stored
        return personal, sources_at_hand(tail, personal.history)

    question = ask(tail)
    person = query.typist if isinstance(query.typist, str) else None
    evidence, (personal, sources) = store.evidence.read(model, question, person, at_hand)
    return personal, evidence, sources | taught_sources(tail, question, evidence)
