"""Exact counts, for people to look at. Every read is bounded."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import msgspec

from core.store.keys import ModelKeys
from core.store.models import Model
from core.store.part import StorePart
from core.store.runs import RUN_BYTES, buckets_of
from core.text.folding import fold
from core.text.spelling import Forms, usual_spelling
from core.text.tokens import visible
from core.text.units import join, to_units

_decode_forms = msgspec.json.Decoder(dict[str, Forms]).decode
_MOST_ROWS_FOR_PAIRS = 1000
_HEADWORDS_A_READ = 500
_WORDS_A_READ = 100


class Followers(NamedTuple):
    total: int
    kinds: int
    words: list[tuple[str, int]]


class Totals(NamedTuple):
    sentences: int
    tokens: int
    words: int
    pairs: int


class Counts(StorePart):
    """Words come back in their usual spelling, most frequent first, and ties in the order of their keys."""

    def totals(self, model: Model) -> Totals:
        keys = self._keyspace.model(model.id)
        sentences, tokens, pairs = (
            int(n or 0) for n in self._client.hmget(keys.totals, ["sentences", "tokens", "pairs"])
        )
        return Totals(sentences, tokens, self._client.zcard(keys.words), pairs)

    def followers(self, model: Model, word: str, offset: int = 0, limit: int = 100) -> Followers:
        keys = self._keyspace.model(model.id)
        key = fold(visible(word).strip())
        kinds = self._client.hlen(keys.followers + key)
        row = self._row(keys, key, offset, limit) if offset < kinds else []
        return Followers(self.times_followed(model, [key])[0], kinds, self._spelt(model, row))

    def all_followers(self, model: Model) -> Iterator[dict[str, list[tuple[str, int]]]]:
        """Every word's followers, as keys, some words at a time. The words are in order, so teaching shifts none."""
        keys = self._keyspace.model(model.id)
        after = b"-"
        while words := cast(list[bytes], self._client.zrangebylex(keys.alphabet, after, b"+", 0, _WORDS_A_READ)):
            after = b"(" + words[-1]
            reads = self._client.pipeline(transaction=False)
            for word in words:
                reads.hgetall(keys.followers + word.decode())
            yield {word.decode(): _by_count(row) for word, row in zip(words, reads.execute(), strict=True)}

    def times_followed(self, model: Model, words: Sequence[str]) -> list[int]:
        """How often any word followed each of these keys."""
        if not words:
            return []
        keys = self._keyspace.model(model.id)
        reads = self._client.pipeline(transaction=False)
        reads.zmscore(keys.words, list(words))
        reads.hmget(keys.ends, words)
        scores, ends = reads.execute()
        return [-int(score or 0) - int(ended or 0) for score, ended in zip(scores, ends, strict=True)]

    def top_words(self, model: Model, limit: int, offset: int = 0) -> list[tuple[str, int]]:
        return self._spelt(model, self._ranking(self._keyspace.model(model.id).words, offset, limit))

    def top_pairs(self, model: Model, limit: int) -> list[tuple[str, str, int]]:
        """No pair is more frequent than its first word, so only the rows of the top words are read."""
        keys = self._keyspace.model(model.id)
        best: list[tuple[int, str, str]] = []
        for word, count in self._ranking(keys.words, 0, _MOST_ROWS_FOR_PAIRS):
            if len(best) == limit and count <= -best[-1][0]:
                break
            row = [(-count, word, follower) for follower, count in self._row(keys, word, 0, limit)]
            best = heapq.nsmallest(limit, best + row)
        spelt = self.spell(model, [key for _, *pair in best for key in pair])
        return [(spelt[first], spelt[second], -score) for score, first, second in best]

    def occurrences(self, model: Model, grams: Sequence[Sequence[str]]) -> list[int | None]:
        """How often each run of token keys was taught. None where it holds a secret, or is longer than is kept."""
        keys = self._keyspace.model(model.id)
        reads = self._client.pipeline(transaction=False)
        kept = [all(gram) and (len(gram) < 3 or len(join(to_units(gram)).encode()) <= RUN_BYTES) for gram in grams]
        for gram in (gram for gram, is_kept in zip(grams, kept, strict=True) if is_kept):
            if len(gram) == 1:
                reads.zscore(keys.words, gram[0])
            elif len(gram) == 2:
                reads.hget(keys.followers + gram[0], gram[1])
            else:
                run = join(to_units(gram))
                reads.zlexcount(keys.runs + buckets_of(run)[0], f"[{run}", f"({run}".encode() + b"\xff")
        counts = iter(reads.execute())
        return [abs(int(next(counts) or 0)) if is_kept else None for is_kept in kept]

    def spell(self, model: Model, keys: Iterable[str]) -> dict[str, str]:
        distinct = list(set(keys))
        forms: dict[str, Forms] = {}
        for start in range(0, len(distinct), _HEADWORDS_A_READ):
            forms |= self.forms(model, distinct[start : start + _HEADWORDS_A_READ])
        return {key: usual_spelling(key, forms.get(key)) for key in distinct}

    def forms(self, model: Model, headwords: Iterable[str]) -> dict[str, Forms]:
        keys = self._keyspace.model(model.id)
        return _decode_forms(self._database.script("spellings")([keys.words], [keys.spellings, *headwords]))

    def _spelt(self, model: Model, row: list[tuple[str, int]]) -> list[tuple[str, int]]:
        spelt = self.spell(model, [key for key, _ in row])
        return [(spelt[key], count) for key, count in row]

    def _row(self, keys: ModelKeys, key: str, offset: int, limit: int) -> list[tuple[str, int]]:
        if self._client.exists(keys.ranked + key):
            return self._ranking(keys.ranked + key, offset, limit)
        return _by_count(self._client.hgetall(keys.followers + key))[offset : offset + limit]

    def _ranking(self, key: str, offset: int, limit: int) -> list[tuple[str, int]]:
        ranking = self._client.zrange(key, offset, offset + limit - 1, withscores=True) if limit else []
        return [(word.decode(), -int(score)) for word, score in ranking]  # type: ignore[union-attr, str-unpack]


def _by_count(row: Any) -> list[tuple[str, int]]:
    return [(word.decode(), -score) for score, word in sorted((-int(count), word) for word, count in row.items())]
