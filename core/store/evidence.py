"""Answers ranking's questions, each in one round trip of bounded size."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TypeVar

import msgspec

from core.ranking.evidence import ENOUGH_CONTEXTS, Evidence, Question
from core.store.counts import Counts
from core.store.database import Database
from core.store.evidence_cache import Cached, EvidenceCache
from core.store.keys import ModelKeys
from core.store.messages import Personal
from core.store.models import Model
from core.store.part import StorePart
from core.store.runs import buckets_of
from core.store.tally import FEW_FOLLOWERS
from core.text.spelling import Forms

_LIMITS = {
    "sample": 24,  # runs that are read for each length of context
    "head": 16,  # words that are read from each ranking
    "scan": 160,  # words that are looked through, for those with a prefix
    "few_followers": FEW_FOLLOWERS,
    "enough_contexts": ENOUGH_CONTEXTS,
}
_WIDE_WORDS = 40

T = TypeVar("T")

_decode_evidence = msgspec.json.Decoder(Evidence).decode
_decode_words = msgspec.json.Decoder(tuple[dict[str, int], dict[str, int]]).decode


class EvidenceReader(StorePart):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._counts, self._cache = Counts(database), EvidenceCache()

    def read(
        self, model: Model, question: Question, person: str | None, meanwhile: Callable[[Personal], T]
    ) -> tuple[Evidence, T]:
        """`meanwhile` is given the person's data, and runs once, while Redis gathers the evidence."""
        keys = self._keyspace.model(model.id)
        results: list[T] = []

        def read(cached: Cached) -> Evidence:
            with self._database.overlapped() as calls:
                own = person and not results and self._keyspace.person(person, model.id)
                strings = calls.read("MGET", own.history, own.hidden) if own else tuple
                reply = calls.script("evidence", keys.totals, _request(keys, question, cached))
                if not results:
                    results.append(meanwhile(Personal(*(string or b"" for string in strings()))))
                return _decode_evidence(reply())

        return self._cache.answer(model.id, question, read), results[0]

    def forms(self, model: Model, headwords: Collection[str], stamp: str) -> dict[str, Forms]:
        """`stamp` is that of the evidence just read."""
        return self._cache.forms(model.id, stamp, headwords, partial(self._counts.forms, model))

    def words(
        self, model: Model, previous: str, words: list[str], prefixes: list[str]
    ) -> tuple[dict[str, int], dict[str, int]]:
        """Counts after `previous`, and in all: of these words, its main followers, and words with the prefixes."""
        keys = self._keyspace.model(model.id)
        request = msgspec.json.encode((words, prefixes, keys.initials, _WIDE_WORDS))
        tables = [keys.words, keys.alphabet, keys.followers + previous, keys.ranked + previous]
        return _decode_words(self._database.script("words")(tables, [request]))


def _request(keys: ModelKeys, question: Question, cached: Cached) -> bytes:
    """Asks evidence.lua for the parts of the question that are not cached. The script describes each field."""
    prefix, skipping = question.prefix, question.skipping
    vocabulary = list(zip(question.prefixes, cached.vocabulary, strict=True))
    contexts = [
        {"text": text, "buckets": buckets_of(text), "with_prefix": buckets_of(text + prefix) if prefix else False}
        for text in question.contexts[len(cached.runs) :]
    ]
    request = {
        "keys": {
            name: getattr(keys, name)
            for name in ("runs", "words", "alphabet", "initials", "followers", "ranked", "provenance")
        },
        "limits": _LIMITS,
        "prefix": prefix,
        "contexts": contexts,
        "cached_matches": [runs.matched for runs in cached.runs],
        "skipping": bool(skipping) and {"text": skipping, "buckets": buckets_of(skipping)},
        "starts": [start for start, words in vocabulary if not words],
        "cached_words": {start: list(words.counts) for start, words in vocabulary if words and start},
        "rows": [row for row, words in zip(question.rows, cached.rows, strict=True) if not words],
    }
    return msgspec.json.encode(request)
