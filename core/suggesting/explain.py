"""Why a suggestion was made, read off the very ranking that made it."""

from typing import Literal, NamedTuple

from msgspec import Struct

from core.errors import NotFound
from core.ranking.mixture import Share
from core.ranking.phrases import Phrase
from core.store import Model, Store
from core.suggesting.prediction import Query
from core.suggesting.scenes import WholeReply
from core.suggesting.suggest import rank
from core.text.folding import is_han
from core.text.tail import Tail
from core.text.units import GAP, START

Part = Literal["context", "skip-gram", "own", "conversation", "similar replies", "vocabulary", "word list"]


class Contribution(Struct, frozen=True):
    kind: Part
    context: str  # the text that it matched; ␂ is the start of the line, and _ a skipped unit
    length: int  # of the context, in words or Chinese characters
    count: int
    total: int  # of what the source read: a large context is sampled
    weight: float  # the source's share of the mixture
    probability: float  # what it gave to the first unit


class Explanation(NamedTuple):
    probability: float
    first: str
    contributions: list[Contribution]  # none for a correction, which the letters typed could not predict
    steps: list[tuple[str, float]]  # each further unit, and its chance given those before
    correction: Literal["", "pinyin", "typo"]
    whole: WholeReply | None = None  # set for a whole reply, which is scored as one piece


def explain(store: Store, model: Model, query: Query, suggestion: str, replaces: str) -> Explanation:
    prediction, offers = rank(store, model, query)
    for offered, phrase, corrected, whole in offers:
        if prediction and (offered.text.strip(), offered.replaces) == (suggestion.strip(), replaces):
            first = phrase.units[0]
            if whole:
                return Explanation(offered.probability, offered.text, [], [], "", whole)
            if corrected:
                return Explanation(offered.probability, offered.text, [], [], "pinyin" if is_han(first) else "typo")
            parts = [_contribution(share, first, prediction.tail) for share in prediction.mixture.shares]
            return Explanation(offered.probability, first, parts, _steps(phrase), "")
    raise NotFound("That is no longer suggested here, as the counts have changed. Type again, and ask about a new one.")


def _contribution(share: Share, unit: str, tail: Tail) -> Contribution:
    counts = share.source.counts
    total = sum(counts.values())
    weight = share.each * total + share.once * len(counts)
    kind: Part
    match share.name:
        case "context" | "own" as kind, order:
            context = tail.units[len(tail.units) - order :]
        case "turns" | "mention" as name, order:
            kind, context = "conversation", tail.units[len(tail.units) - order :] if name == "turns" else []
        case "replies" | "closest replies", order:
            kind, context = "similar replies", tail.units[len(tail.units) - order :]
        case "bigram", unfinished:
            kind, context = "context", tail.words[-1 - unfinished :]
        case "pair list", _:
            kind, context = "word list", tail.words[-1:]
        case "skip-gram" as kind, _:
            context = [*tail.units[-3:-1], "_"]
        case "vocabulary" | "word list" as kind, typed:
            context = tail.units[-typed:] if typed else []
    shown = context[1:] if context[:2] == [START, START] else context
    return Contribution(kind, _show(shown), len(shown), counts.get(unit, 0), total, weight, share.of(unit))


def _show(keys: list[str]) -> str:
    marks = {START: "␂", GAP: "…"}
    return ("" if any(map(is_han, keys)) else " ").join(marks.get(key, key) for key in keys)


def _steps(phrase: Phrase) -> list[tuple[str, float]]:
    if phrase.parent is None:
        return []
    return [*_steps(phrase.parent), (phrase.units[-1], phrase.probability / phrase.parent.probability)]
