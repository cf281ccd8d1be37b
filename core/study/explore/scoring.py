"""A sentence's tokens, as the full model and as an unsmoothed bigram model see them."""

import math
from itertools import pairwise
from typing import NamedTuple

from core.store import Model, Store
from core.suggesting.language_model import perplexity, token_predictions, token_probability
from core.suggesting.prediction import Query
from core.text.tokens import tokenise
from core.text.units import GAP, START, stretches


class ScoredToken(NamedTuple):
    text: str
    full: float
    times: int  # of this token after the one before it
    total: int  # of any token there

    @property
    def bigram(self) -> float:
        # The two are read apart, and a write may come between.
        return self.times / max(self.total, self.times) if self.total else 0.0


class Score(NamedTuple):
    tokens: list[ScoredToken]
    secrets: int  # left out, as no model counts them
    full_perplexity: float
    bigram_perplexity: float  # infinite once a pair is unseen


def score_sentence(store: Store, model: Model, line: str) -> Score | None:
    """None if it has no token to score."""
    keys = [token.key for token in tokenise(line, model.custom_words)]
    pairs = [pair for stretch in stretches(keys) for pair in pairwise(stretch)]
    if not pairs:
        return None
    totals = store.counts.totals(model)
    # A first word is counted among all sentences. After a secret there is no word to go by, so it is among all tokens.
    among = {START: totals.sentences, GAP: totals.tokens}
    counts = store.counts.occurrences(model, [pair[1:] if pair[0] == GAP else pair for pair in pairs])
    followed = store.counts.times_followed(model, [previous for previous, _ in pairs])
    tokens = [
        ScoredToken(token.text, token_probability(predictions), count or 0, among.get(previous, total))
        for (token, predictions), (previous, _), count, total in zip(
            token_predictions(store, model, Query(line)), pairs, counts, followed, strict=True
        )
    ]
    bigrams = [token.bigram for token in tokens]
    return Score(
        tokens,
        keys.count(""),
        perplexity([token.full for token in tokens]),
        perplexity(bigrams) if all(bigrams) else math.inf,
    )
