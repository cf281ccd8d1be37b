"""Exact counts, for people to look at. Every read is bounded, and leaves out what the model's guard holds back."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple, cast

import msgspec

from core.ranking import guard
from core.store.keys import ModelKeys
from core.store.models import Model
from core.store.part import StorePart
from core.store.runs import RUN_BYTES, TAGGED_RUN_BYTES, buckets_of
from core.text.folding import fold
from core.text.spelling import Forms, usual_spelling
from core.text.tokens import visible
from core.text.units import join, to_units

_decode_forms = msgspec.json.Decoder(dict[str, Forms]).decode
_MOST_ROWS_FOR_PAIRS = 1000
_HEADWORDS_A_READ = 500
_WORDS_A_READ = 100
# Where the guard must look at each entry, no more are read of one table, or of one gram's runs.
_MOST_GUARDED, _MOST_RUNS = 2000, 100
_FEW_GUARDED = 300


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
        if key and self._held_back(model, key) != 0:
            whole = self._row(model, key, 0, _MOST_GUARDED)
            kinds, row = len(whole), whole[offset : offset + limit]
        else:
            kinds = self._client.hlen(keys.followers + key)
            row = self._raw_row(keys, key, offset, limit) if offset < kinds else []
        return Followers(self.times_followed(model, [key])[0], kinds, self._spelt(model, row))

    def admit(self, model: Model, before: str, counts: Mapping[str, int]) -> dict[str, int]:
        """As much as the guard allows of these words' counts after one word, or with "" of their own."""
        told: Any = (
            self._client.hmget(self._keyspace.model(model.id).provenance + before, list(counts)) if counts else []
        )
        provenance = {word: f"{n} {its.decode()}" for (word, n), its in zip(counts.items(), told, strict=True) if its}
        return guard.admit_words(dict(counts), provenance, model.agreement)

    def all_followers(self, model: Model) -> Iterator[dict[str, list[tuple[str, int]]]]:
        """Every word's followers, as keys and unguarded, some words at a time. Teaching shifts none of them."""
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
        held = {word: self._held_back(model, word) for word in set(words) if word}
        return [
            -int(score or 0) - int(ended or 0) - (held.get(word) or 0)
            for word, score, ended in zip(words, scores, ends, strict=True)
        ]

    def top_words(self, model: Model, limit: int, offset: int = 0) -> list[tuple[str, int]]:
        return self._spelt(model, self._row(model, "", offset, limit))

    def top_pairs(self, model: Model, limit: int) -> list[tuple[str, str, int]]:
        """No pair is more frequent than its first word, so only the rows of the top words are read."""
        best: list[tuple[int, str, str]] = []
        for word, count in self._row(model, "", 0, _MOST_ROWS_FOR_PAIRS):
            if len(best) == limit and count <= -best[-1][0]:
                break
            row = [(-count, word, follower) for follower, count in self._row(model, word, 0, limit)]
            best = heapq.nsmallest(limit, best + row)
        spelt = self.spell(model, [key for _, *pair in best for key in pair])
        return [(spelt[first], spelt[second], -score) for score, first, second in best]

    def occurrences(self, model: Model, grams: Sequence[Sequence[str]]) -> list[int | None]:
        """How often each run of token keys was taught. None where it holds a secret, or is longer than is kept."""
        keys = self._keyspace.model(model.id)
        reads = self._client.pipeline(transaction=False)
        is_tagged = bool(int(self._client.hget(keys.totals, "tagged") or 0))
        longest, is_guarded = TAGGED_RUN_BYTES if is_tagged else RUN_BYTES, is_tagged and bool(model.agreement)
        kept = [all(gram) and (len(gram) < 3 or len(join(to_units(gram)).encode()) <= longest) for gram in grams]
        asked = list(compress(grams, kept))
        for gram in asked:
            if len(gram) == 1:
                reads.zscore(keys.words, gram[0])
            elif len(gram) == 2:
                reads.hget(keys.followers + gram[0], gram[1])
            else:
                reads.zlexcount(*_runs_with(keys, gram))
        counts = [abs(int(count or 0)) for count in reads.execute()]
        found = iter(self._admit_grams(model, asked, counts) if is_guarded else counts)
        return [next(found) if is_kept else None for is_kept in kept]

    def spell(self, model: Model, keys: Iterable[str]) -> dict[str, str]:
        distinct = list(set(keys))
        forms: dict[str, Forms] = {}
        for start in range(0, len(distinct), _HEADWORDS_A_READ):
            forms |= self.forms(model, distinct[start : start + _HEADWORDS_A_READ])
        return {key: usual_spelling(key, forms.get(key)) for key in distinct}

    def forms(self, model: Model, headwords: Iterable[str]) -> dict[str, Forms]:
        keys = self._keyspace.model(model.id)
        return _decode_forms(
            self._database.script("spellings")([keys.words, keys.provenance], [keys.spellings, *headwords])
        )

    def _spelt(self, model: Model, row: list[tuple[str, int]]) -> list[tuple[str, int]]:
        spelt = self.spell(model, [key for key, _ in row])
        return [(spelt[key], count) for key, count in row]

    def _held_back(self, model: Model, before: str) -> int | None:
        """How much of a row's total the guard hides. None for a row so large that its total points to nobody."""
        key = self._keyspace.model(model.id).provenance + before
        if not (model.agreement and (size := self._client.hlen(key))):
            return 0
        told: Any = self._client.hvals(key) if size <= _FEW_GUARDED else None
        return told and -sum(guard.admitted(f"0 {each.decode()}", model.agreement) for each in told)

    def _row(self, model: Model, before: str, offset: int, limit: int) -> list[tuple[str, int]]:
        """The followers of a word, or with "" the vocabulary."""
        keys = self._keyspace.model(model.id)
        if self._held_back(model, before) == 0:
            return self._raw_row(keys, before, offset, limit)
        # Most often the head of a table is agreed on, and there is no need to read further.
        for depth in min(2 * (offset + limit), _MOST_GUARDED), _MOST_GUARDED:
            raw = self._raw_row(keys, before, 0, depth)
            row = sorted(self.admit(model, before, dict(raw)).items(), key=lambda each: (-each[1], each[0].encode()))
            if len(raw) < depth or depth == _MOST_GUARDED or row[: offset + limit] == raw[: offset + limit]:
                break
        return row[offset : offset + limit]

    def _raw_row(self, keys: ModelKeys, before: str, offset: int, limit: int) -> list[tuple[str, int]]:
        key = keys.ranked + before if before else keys.words
        if before and not self._client.exists(key):
            return _by_count(self._client.hgetall(keys.followers + before))[offset : offset + limit]
        ranking: Any = self._client.zrange(key, offset, offset + limit - 1, withscores=True) if limit else []
        return [(word.decode(), -int(score)) for word, score in ranking]

    def _admit_grams(self, model: Model, grams: list[Sequence[str]], counts: list[int]) -> Iterator[int]:
        keys, reads = self._keyspace.model(model.id), self._client.pipeline(transaction=False)
        for gram in compress(grams, counts):
            if len(gram) < 3:
                reads.hget(keys.provenance + "".join(gram[:-1]), gram[-1])
            else:
                reads.zrangebylex(*_runs_with(keys, gram), 0, _MOST_RUNS)
        replies = iter(reads.execute())
        for gram, count in zip(grams, counts, strict=True):
            if not (count and (told := next(replies))):
                yield count
            elif len(gram) < 3:
                yield guard.admitted(f"{count} {told.decode()}", model.agreement)
            else:
                sightings, mask = guard.read_runs([run.decode() for run in told], 0), (1 << len(to_units(gram))) - 1
                witnesses = [guard.Witnesses({voice}, bool(details & mask)) for _, voice, details in sightings if voice]
                is_whole = len(sightings) == len(told) and (not witnesses or guard.agree(witnesses, 0, model.agreement))
                yield count if is_whole else len(sightings) - len(witnesses)


def _runs_with(keys: ModelKeys, gram: Sequence[str]) -> tuple[str, str, bytes]:
    """The key, and the bounds of the runs in it that begin with the gram."""
    run = join(to_units(gram))
    return keys.runs + buckets_of(run)[0], f"[{run}", f"({run}".encode() + b"\xff"


def _by_count(row: Any) -> list[tuple[str, int]]:
    return [(word.decode(), -score) for score, word in sorted((-int(count), word) for word, count in row.items())]
