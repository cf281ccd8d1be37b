"""The whole bigram table, of a small model or of a few pasted sentences."""

from collections import Counter
from itertools import pairwise, product
from typing import NamedTuple

from core.store import Model, Store
from core.study.skipgrams.inspection import LEFT_SYMBOL, RIGHT_SYMBOL, check_length
from core.text.folding import fold
from core.text.tokens import tokenise_with_secrets

MAX_TABLE_WORDS = 40
MAX_PAD_CHARS = 10_000
_TEXTBOOK_SYMBOLS = (LEFT_SYMBOL, RIGHT_SYMBOL, "<unk>")


class TableRow(NamedTuple):
    word: str
    total: int  # how often any word followed it
    counts: list[int]  # of each row's word, as its follower


class BigramTable(NamedTuple):
    rows: list[TableRow]
    left_out: int = 0  # rarer words, for which there was no room


def model_table(store: Store, model: Model) -> BigramTable:
    """Of the most frequent words, which in a small model are all of them."""
    words = [word for word, _ in store.counts.top_words(model, MAX_TABLE_WORDS)]
    keys = list(map(fold, words))
    counts = iter(store.counts.occurrences(model, list(product(keys, keys))))
    totals = store.counts.times_followed(model, keys)
    return BigramTable(
        [TableRow(word, total, [next(counts) or 0 for _ in keys]) for word, total in zip(words, totals, strict=True)]
    )


def scratch_table(text: str) -> BigramTable:
    """Counts a sentence a line. It stores nothing, so it leaves out no secret. Words stand in the order first typed."""
    check_length(text, MAX_PAD_CHARS)
    spellings: dict[str, str] = {}
    words: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for line in text.splitlines():
        tokens = tokenise_with_secrets(line, _TEXTBOOK_SYMBOLS)
        for token in tokens:
            spellings.setdefault(token.key, token.text)
        words.update(token.key for token in tokens)
        pairs.update(pairwise(token.key for token in tokens))
    totals = Counter(first for first, _ in pairs.elements())
    frequent = dict(words.most_common(MAX_TABLE_WORDS))
    keys = [key for key in words if key in frequent]
    rows = [TableRow(spellings[key], totals[key], [pairs[key, follower] for follower in keys]) for key in keys]
    return BigramTable(rows, len(words) - len(keys))
