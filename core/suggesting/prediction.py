"""Predicts the next unit: reads the evidence, gathers the sources, and mixes them."""

from typing import NamedTuple

from core.ranking.evidence import Evidence, ask
from core.ranking.mixture import Mixture, mix
from core.ranking.paths import Sources
from core.ranking.searched import own_sources, scene_sources
from core.ranking.sources import listed_sources, taught_sources
from core.store import Model, Store
from core.store.messages import Personal, conversation_voice
from core.suggesting.scenes import read_context
from core.text.tail import Tail
from core.text.turns import Turn


class Query(NamedTuple):
    """All that is known of what somebody is typing."""

    text: str  # before the caret
    typist: str | Personal | None = None  # a person whose messages are stored, or the messages themselves
    context: tuple[Turn, ...] = ()  # the latest turns, oldest first, as `cues.latest` gives them
    conversation: str | None = None  # any id of the caller's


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
    reading = read_context(store, model, query.context) if query.context else None

    def at_hand(stored: Personal) -> tuple[Personal, Sources]:
        personal = query.typist if isinstance(query.typist, Personal) else stored
        sources = listed_sources(tail) | own_sources(tail, personal.history, conversation_voice(query.conversation))
        return personal, sources | scene_sources(tail, reading.scene, model.agreement) if reading else sources

    question = ask(tail)
    person = query.typist if isinstance(query.typist, str) else None
    evidence, (personal, sources) = store.evidence.read(model, question, person, at_hand)
    if reading and reading.stamp != evidence.reply_stamp:
        reading = read_context(store, model, query.context, evidence.reply_stamp)
        _, sources = at_hand(personal)
    return personal, evidence, sources | taught_sources(tail, question, evidence, model.agreement)
