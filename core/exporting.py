"""A model's sentences and bigrams, as text that streams."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from core.spreadsheet import csv_lines
from core.store import Model, Store

_SENTENCES_A_PIECE = 1000
_WORDS_A_READ = 100


def sentence_lines(store: Store, model: Model) -> Iterator[str]:
    """One a line, in the order taught."""
    sentences = store.sentences.scan(model)
    while piece := "".join(f"{sentence.text}\n" for sentence in islice(sentences, _SENTENCES_A_PIECE)):
        yield piece


def bigram_csv(store: Store, model: Model) -> Iterator[str]:
    return csv_lines(("word", "next", "count", "probability"), _bigrams(store, model))


def _bigrams(store: Store, model: Model) -> Iterator[tuple[str, str, int, float]]:
    """By first word in the order of its key, which teaching meanwhile cannot shift; then most frequent first."""
    keys = store.keys.model(model.id)
    after = b"-"
    while words := cast(list[bytes], store.client.zrangebylex(keys.alphabet, after, b"+", 0, _WORDS_A_READ)):
        after = b"(" + words[-1]
        reads = store.client.pipeline(transaction=False)
        for word in words:
            reads.hgetall(keys.followers + word.decode())
        rows = {
            word.decode(): sorted((-int(count), follower.decode()) for follower, count in row.items())
            for word, row in zip(words, reads.execute(), strict=True)
        }
        spelt = store.counts.spell(model, [*rows, *(follower for row in rows.values() for _, follower in row)])
        for first, row in rows.items():
            total = sum(score for score, _ in row)
            for score, follower in row:
                yield spelt[first], spelt[follower], -score, round(score / total, 6)
