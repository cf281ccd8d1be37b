"""Predicts the next unit: reads the evidence, gathers the sources, and mixes them."""

from typing import NamedTuple

from core.ranking.evidence import Evidence, ask
from core.ranking.mixture import Mixture, mix
from core.ranking.sources import Sources, sources_at_hand, taught_sources
from core.store import Model, Store
from core.store.messages import Personal
from core.text.tail import Tail

# A person whose messages are stored, or the messages themselves, or nobody.
Typist = str | Personal | None


class Prediction(NamedTuple):
    tail: Tail
    personal: Personal
    evidence: Evidence
    sources: Sources
    mixture: Mixture


def predict(store: Store, model: Model, tail: Tail, typist: Typist = None) -> Prediction:
    personal, evidence, sources = observe(store, model, tail, typist)
    return Prediction(tail, personal, evidence, sources, mix(tail, evidence, sources))


def observe(store: Store, model: Model, tail: Tail, typist: Typist) -> tuple[Personal, Evidence, Sources]:
    def at_hand(stored: Personal) -> tuple[Personal, Sources]:
        personal = typist if isinstance(typist, Personal) else stored
        return personal, sources_at_hand(tail, personal.history)

    question = ask(tail)
    person = typist if isinstance(typist, str) else None
    evidence, (personal, sources) = store.evidence.read(model, question, person, at_hand)
    return personal, evidence, sources | taught_sources(tail, question, evidence)
