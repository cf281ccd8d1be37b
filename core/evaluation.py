"""Measures a model on some text, by a simulated typist. Nothing is stored."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from core.language_model import perplexity, token_predictions, token_probability
from core.store import Model, Store
from core.store.messages import MAX_HISTORY_BYTES, MAX_MESSAGES, Personal
from core.suggest import rank
from core.text.cut import cut_line
from core.text.folding import HAN
from core.text.history import history_line

_KEYS_A_HAN = 3  # about the length of its pinyin

# Given the typed text, the whole text as it would stand after taking each suggestion.
Offers = Callable[[str], list[str]]


@dataclass
class Keys:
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
class Report:
    lines: int = 0
    keys: Keys = field(default_factory=Keys)
    ranks: list[int] = field(default_factory=list)  # of each word or Chinese character, before any of it is typed
    probabilities: list[float] = field(default_factory=list)  # of each token

    def accuracy(self, top: int) -> float:
        return sum(rank < top for rank in self.ranks) / len(self.ranks)

    @property
    def perplexity(self) -> float:
        return perplexity(self.probabilities)


class History:
    """A typist's messages, kept in memory within the bounds that the store keeps them in."""

    def __init__(self) -> None:
        self.text = b""

    def add(self, line: str, custom_words: tuple[str, ...] = ()) -> None:
        text = (self.text + history_line("0" * 10, cut_line(line, custom_words)).encode())[-MAX_HISTORY_BYTES:]
        self.text = b"\n".join([b"", *text.split(b"\n")[1:][-MAX_MESSAGES:]])


def evaluate(store: Store, model: Model, lines: Iterable[str], personal: bool = True) -> Report:
    """With `personal`, each line is sent as a message once it is typed."""
    report, history = Report(), History()
    for line in lines:
        report.lines += 1
        report.keys.type(line, offers_of(store, model, history))
        for _, predictions in token_predictions(store, model, line, history.text):
            report.probabilities.append(token_probability(predictions))
            for unit, prediction in predictions:
                ranked = prediction.mixture.ranked()
                report.ranks.append(next((at for at, (it, _) in enumerate(ranked) if it == unit), 1_000))
        if personal:
            history.add(line, model.custom_words)
    return report


def offers_of(store: Store, model: Model, history: History) -> Offers:
    def offers(typed: str) -> list[str]:
        suggestions = [offer.suggestion for offer in rank(store, model, typed, Personal(history.text))[1]]
        return [typed.removesuffix(suggestion.replaces) + suggestion.text for suggestion in suggestions]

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
