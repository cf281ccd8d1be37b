"""Answers ranking's questions, each in one round trip of bounded size."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeVar

import msgspec

from core.ranking.evidence import Evidence, Question, Runs, Words
from core.store.counts import Counts
from core.store.database import Database
from core.store.keys import ModelKeys
from core.store.messages import Personal
from core.store.models import Model
from core.store.runs import buckets_of
from core.store.tally import FEW_FOLLOWERS
from core.text.spelling import Forms

SAMPLE_RUNS = 24  # read for each length of context
HEAD_WORDS = 16  # read from each ranking
SCAN_WORDS = 160  # looked through for those with a prefix
_LIMITS = SAMPLE_RUNS, HEAD_WORDS, SCAN_WORDS, FEW_FOLLOWERS
_WIDE_WORDS = 40
_MOST_KEPT = 20_000  # in all models
_FEW_RUNS = 6  # are as quick to read again

T = TypeVar("T")

_decode_evidence = msgspec.json.Decoder(Evidence).decode
_decode_words = msgspec.json.Decoder(tuple[dict[str, int], dict[str, int]]).decode


class _Kept(msgspec.Struct):
    """The costly parts of earlier answers. They are used only when the next answer bears the same stamp."""

    stamp: str = ""
    runs: dict[tuple[int, str, str], Runs] = msgspec.field(default_factory=dict)
    rows: dict[tuple[str, str], Words] = msgspec.field(default_factory=dict)
    vocabulary: dict[str, Words] = msgspec.field(default_factory=dict)
    forms: dict[str, Forms] = msgspec.field(default_factory=dict)


class _Had(NamedTuple):
    """The kept parts that bear on one question."""

    runs: list[Runs]  # for its shortest contexts
    rows: list[Words | None]
    vocabulary: list[Words | None]


class EvidenceReader:
    def __init__(self, database: Database, counts: Counts) -> None:
        self._database, self._counts = database, counts
        self._kept: dict[str, _Kept] = {}
        self._room = _MOST_KEPT

    def read(
        self, model: Model, question: Question, person: str | None, meanwhile: Callable[[Personal], T]
    ) -> tuple[Evidence, T]:
        """`meanwhile` is given the person's data, and runs while Redis gathers the evidence."""
        kept = self._kept.get(model.id) or _Kept()
        keys = self._database.keys.model(model.id)
        with self._database.overlapped() as calls:
            own = person and self._database.keys.person(person, model.id)
            strings = calls.strings(own.history, own.hidden) if own else tuple
            had = _look_up(kept, question)
            reply = calls.script("evidence", keys.totals, _request(keys, question, had))
            result = meanwhile(Personal(*(string or b"" for string in strings())))
            evidence = _decode_evidence(reply())
        if evidence.stamp == kept.stamp:
            self._complete(evidence, kept, question, had)
            return evidence, result
        # Nothing is kept until the model has stood still between two reads, or an import would double them all.
        self._kept[model.id] = _Kept(evidence.stamp)
        if had.runs or any(had.rows) or any(had.vocabulary):
            request = _request(keys, question, _look_up(_Kept(), question))
            evidence = _decode_evidence(self._database.script("evidence")([keys.totals], [request]))
        return evidence, result

    def forms(self, model: Model, slots: Collection[str], stamp: str) -> dict[str, Forms]:
        """`stamp` is that of the evidence just read."""
        kept = self._kept.get(model.id)
        known = kept.forms if kept and kept.stamp == stamp else {}
        forms = {slot: known[slot] for slot in slots if slot in known}
        if len(forms) < len(slots):
            for slot, found in self._counts.forms(model, [slot for slot in slots if slot not in forms]).items():
                forms[slot] = found
                self._keep(known, slot, found)
        return forms

    def words(
        self, model: Model, previous: str, words: list[str], prefixes: list[str]
    ) -> tuple[dict[str, int], dict[str, int]]:
        """Counts after `previous`, and in all: of these words, its main followers, and words with the prefixes."""
        keys = self._database.keys.model(model.id)
        request = msgspec.json.encode((words, prefixes, keys.initials, _WIDE_WORDS))
        tables = [keys.words, keys.alphabet, keys.followers + previous, keys.ranked + previous]
        return _decode_words(self._database.script("words")(tables, [request]))

    def _complete(self, evidence: Evidence, kept: _Kept, question: Question, had: _Had) -> None:
        """Keeps what was costly in the evidence, and puts in what was not asked for."""
        for index, new in enumerate(evidence.runs, len(had.runs)):
            if new.matched > _FEW_RUNS:
                self._keep(kept.runs, (index, question.contexts[index], question.prefix), new)
        evidence.runs[:0] = had.runs
        evidence.rows = self._fill(kept.rows, question.rows, had.rows, evidence.rows)
        evidence.vocabulary = self._fill(kept.vocabulary, question.prefixes, had.vocabulary, evidence.vocabulary)

    def _fill(
        self, kept: dict[Any, Words], asked: list[Any], known: list[Words | None], new: list[Words]
    ) -> list[Words]:
        answers = iter(new)
        filled = [words or next(answers) for words in known]
        for what, had, words in zip(asked, known, filled, strict=True):
            if not had and (words.kinds > HEAD_WORDS or not what):
                self._keep(kept, what, words)
        return filled

    def _keep(self, kept: dict[Any, Any], key: object, value: object) -> None:
        kept[key] = value
        self._room -= 1
        if self._room <= 0:
            self._kept, self._room = {}, _MOST_KEPT


def _look_up(kept: _Kept, question: Question) -> _Had:
    runs: list[Runs] = []
    for index, context in enumerate(question.contexts):
        if not (found := kept.runs.get((index, context, question.prefix))):
            break
        runs.append(found)
    return _Had(runs, list(map(kept.rows.get, question.rows)), list(map(kept.vocabulary.get, question.prefixes)))


def _request(keys: ModelKeys, question: Question, had: _Had) -> bytes:
    """Asks for all that is not had."""
    prefix, skipping = question.prefix, question.skipping
    vocabulary = list(zip(question.prefixes, had.vocabulary, strict=True))
    return msgspec.json.encode(
        (
            [keys.runs, keys.words, keys.alphabet, keys.initials, keys.followers, keys.ranked],
            _LIMITS,
            prefix,
            [(text, buckets_of(text), buckets_of(text + prefix)) for text in question.contexts[len(had.runs) :]],
            [runs.matched for runs in had.runs],
            bool(skipping) and len(had.runs) < 2 and (skipping, buckets_of(skipping)),
            [start for start, words in vocabulary if not words],
            {start: list(words.counts) for start, words in vocabulary if words and start},
            [row for row, words in zip(question.rows, had.rows, strict=True) if not words],
        )
    )
