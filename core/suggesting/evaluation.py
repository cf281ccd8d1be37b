"""Measures a model on some text, by a simulated typist. Nothing is stored."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from core.ranking.cues import latest
from core.store import Model, Store
from core.store.messages import Personal
from core.store.scratch import scratch_model
from core.suggesting.language_model import perplexity, token_predictions, token_probability
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from core.text.folding import HAN
from core.text.turns import Line

_KEYS_A_HAN = 3  # about the length of its pinyin

# Given the typed text, the whole text as it would stand after taking each suggestion.
Offers = Callable[[str], list[str]]


@dataclass
class Keystrokes:
    """Taking a suggestion costs one key, and the space after it is free. The typist takes the longest right one."""

    needed: int = 0
    pressed: int = 0

    @property
    def saved(self) -> float:
        return 1 - self.pressed / self.needed

    def type(self, line: str, offers: Offers) -> None:
        self.needed += _cost(line)
        at = 0
        while at < len(line):
            end = max((_reach(line, offer) for offer in offers(line[:at])), default=0)
            self.pressed += 1 if end > at else _cost(line[at])
            at = end + line.startswith(" ", end) if end > at else at + 1


@dataclass
class Evaluation:
    lines: int = 0
    keys: Keystrokes = field(default_factory=Keystrokes)
    ranks: list[int] = field(default_factory=list)  # of each word or Chinese character, before any of it is typed
    probabilities: list[float] = field(default_factory=list)  # of each token

    def accuracy(self, top: int) -> float:
        return sum(rank < top for rank in self.ranks) / len(self.ranks)

    @property
    def perplexity(self) -> float:
        return perplexity(self.probabilities)


def evaluate(
    store: Store,
    model: Model,
    lines: Iterable[Line],
    personal: bool = True,
    report: Callable[[int], object] = lambda _: None,
) -> Evaluation:
    """With `personal`, each line is sent as a message once it is typed. The messages go to a scratch model."""
    found, typist = Evaluation(), Personal()
    with scratch_model(store) as (scratch, copy):
        copy = replace(copy, custom_words=model.custom_words)
        for line in lines:
            report(found.lines)
            found.lines += 1
            query = query_for(line, typist)
            found.keys.type(line.text, offers_of(store, model, query))
            for _, predictions in token_predictions(store, model, query._replace(text=line.text)):
                found.probabilities.append(token_probability(predictions))
                for unit, prediction in predictions:
                    ranked = prediction.mixture.ranked()
                    found.ranks.append(next((at for at, (it, _) in enumerate(ranked) if it == unit), 1_000))
            if personal:
                scratch.messages.send(copy, "typist", line.text, conversation=query.conversation)
                typist = scratch.messages.personal(copy, "typist")
    return found


def query_for(line: Line, typist: str | Personal) -> Query:
    """The setting in which the line was written, with nothing typed yet."""
    return Query("", typist, latest(line.before), line.conversation or None)


def offers_of(store: Store, model: Model, query: Query) -> Offers:
    """For whatever is typed in the query's setting."""

    def offers(typed: str) -> list[str]:
        found = suggest(store, model, query._replace(text=typed))
        return [typed.removesuffix(each.replaces) + each.text for each in found]

    return offers


def _cost(text: str) -> int:
    return len(text) + (_KEYS_A_HAN - 1) * len(HAN.findall(text))


def _reach(line: str, offer: str) -> int:
    """How far into the line the offer gets the typist, whatever its case. Half of a Latin word is no use."""
    end = len(offer)
    if line[:end].lower() != offer.lower():
        return 0
    halved = end < len(line) and all(
        char.isascii() and (char.isalnum() or char == "'") for char in line[end - 1 : end + 1]
    )
    return 0 if halved else end
