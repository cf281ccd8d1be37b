"""Predicts the next unit: reads the evidence, gathers the sources, and mixes them."""

from typing import NamedTuple

from core.ranking.evidence import Evidence, ask
from core.ranking.mixture import Mixture, mix
from core.ranking.sources import Sources, gather
from core.store import Model, Store
from core.store.messages import Personal
from core.text.tail import Tail


class Prediction(NamedTuple):
    tail: Tail
    personal: Personal
    evidence: Evidence
    sources: Sources
    mixture: Mixture


def predict(store: Store, model: Model, tail: Tail, typist: str | Personal | None = None) -> Prediction:
    """The typist is a person whose messages are stored, or the messages themselves."""
    question = ask(tail)
    evidence, stored = store.evidence.read(model, question, typist if isinstance(typist, str) else None)
    personal = typist if isinstance(typist, Personal) else stored
    sources = gather(tail, question, evidence, personal.history)
    return Prediction(tail, personal, evidence, sources, mix(tail, evidence, sources))
