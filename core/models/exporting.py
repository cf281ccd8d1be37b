"""A model's sentences and bigrams, as text that streams."""

from collections.abc import Iterator
from itertools import islice

from core.spreadsheet import csv_lines
from core.store import Model, Store

_SENTENCES_A_PIECE = 1000


def sentence_lines(store: Store, model: Model) -> Iterator[str]:
    """One a line, in the order taught."""
    sentences = store.sentences.scan(model)
    while piece := "".join(f"{sentence.text}\n" for sentence in islice(sentences, _SENTENCES_A_PIECE)):
        yield piece


def bigram_csv(store: Store, model: Model) -> Iterator[str]:
    return csv_lines(("word", "next", "count", "probability"), _bigrams(store, model))


def _bigrams(store: Store, model: Model) -> Iterator[tuple[str, str, int, float]]:
    for rows in store.counts.all_followers(model):
        spelt = store.counts.spell(model, [*rows, *(follower for row in rows.values() for follower, _ in row)])
        for first, row in rows.items():
            total = sum(count for _, count in row)
            for follower, count in row:
                yield spelt[first], spelt[follower], count, round(count / total, 6)
