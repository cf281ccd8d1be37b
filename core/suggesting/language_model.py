"""The ranking model as a plain language model: it scores lines, and samples them."""

import math
import random
from collections.abc import Iterator, Sequence

from core.ranking.fitness import barred_runs, is_barred
from core.ranking.wordlists import chinese_words, english_words
from core.store import Model, Store
from core.suggesting.prediction import Prediction, Query, predict
from core.suggesting.suggest import read_forms
from core.text import writing
from core.text.folding import is_han
from core.text.tail import Tail, read_tail
from core.text.tokens import Token, tokenise
from core.text.units import units_of

_OTHER_UNITS = 100_000  # a nominal number of names, numbers and symbols that no list holds
_LONGEST_SAMPLE = 40


def token_probability(predictions: list[tuple[str, Prediction]]) -> float:
    """A Chinese word's probability is that of its characters, one after another."""
    return math.prod(unit_probability(prediction, unit) for unit, prediction in predictions)


def token_predictions(store: Store, model: Model, query: Query) -> Iterator[tuple[Token, list[tuple[str, Prediction]]]]:
    """Each token but the secrets, with what was predicted before each of its units."""
    typed = ""
    for token in tokenise(query.text, model.custom_words):
        predictions = []
        for unit in units_of(token.key):
            predictions.append((unit, predict(store, model, query._replace(text=typed), _finished(typed, model))))
            typed = f"{typed}{unit}" if is_han(unit) else f"{typed} {unit} "
        if token.key:
            yield token, predictions
        else:
            typed += f" {token.text} "


def unit_probability(prediction: Prediction, unit: str) -> float:
    """What the sources give it, and its part of what is left for the unseen, which the word lists share out."""
    listed = chinese_words().count_with(unit) / chinese_words().total if is_han(unit) else 0.0
    listed += english_words().count(unit) / english_words().total
    mixture = prediction.mixture
    return sum(share.of(unit) for share in mixture.shares) + mixture.unseen * (0.45 * listed + 0.1 / _OTHER_UNITS)


def perplexity(probabilities: Sequence[float]) -> float:
    if not probabilities or min(probabilities) <= 0:
        return math.inf
    return math.exp(-math.fsum(map(math.log, probabilities)) / len(probabilities))


def generate(store: Store, model: Model, seed: int, start: str = "") -> str:
    """Samples from what was taught, not from the word lists. A line ends as often as its last word ended one."""
    chance = random.Random(seed)
    bars = [barred_runs(model.blocked, model.custom_words)]
    text = start.strip()
    for _ in range(_LONGEST_SAMPLE):
        tail = _finished(text, model)
        if text != start.strip() and chance.random() < _chance_of_end(store, model, tail.words[-1]):
            break
        # The line's own words would only make it repeat itself.
        prediction = predict(store, model, Query(text), tail)
        mixture = prediction.mixture
        taught = [share for share in mixture.shares if share.name[0] not in ("word list", "pair list", "own")]
        options = sorted(mixture._replace(shares=taught).probabilities().items())
        options = [(unit, weight) for unit, weight in options if not is_barred(tail, (unit,), bars)]
        if not options:
            break
        units = chance.choices([unit for unit, _ in options], [weight for _, weight in options])
        tail = tail._replace(text=text)
        headwords = writing.headwords(tail, units)
        text += writing.write(
            tail, units, headwords, read_forms(store, model, set(filter(None, headwords)), prediction)
        )
    return text


def _chance_of_end(store: Store, model: Model, word: str) -> float:
    count = store.counts.occurrences(model, [[word]])[0]
    return 1 - store.counts.followers(model, word, limit=0).total / count if count else 0.0


def _finished(text: str, model: Model) -> Tail:
    """A space says that the last word is whole."""
    tail = read_tail(text + " ", model.custom_words)
    assert tail is not None
    return tail
