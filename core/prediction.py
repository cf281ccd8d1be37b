"""Predicts the next unit: reads the evidence, gathers the sources, and mixes them."""

from typing import NamedTuple

from core.ranking.evidence import Evidence, ask
from core.ranking.mixture import Mixture, mix
from core.ranking.sources import Sources, gather
from core.store import Model, Store
from core.store.evidence import read_evidence
from core.text.tail import Tail


class Prediction(NamedTuple):
    tail: Tail
    evidence: Evidence
    sources: Sources
    mixture: Mixture


def predict(store: Store, model: Model, tail: Tail, history: bytes = b"") -> Prediction:
    question = ask(tail)
    evidence = read_evidence(store, model, question)
    sources = gather(tail, question, evidence, history)
    return Prediction(tail, evidence, sources, mix(tail, evidence, sources))
