"""Answers ranking's questions, each in one round trip of bounded size."""

from collections.abc import Collection
from typing import Any, NamedTuple

import msgspec

from core.ranking.evidence import Evidence, Question, Runs, Words
from core.store.counts import Counts
from core.store.database import Database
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

_decode_evidence = msgspec.json.Decoder(Evidence).decode
_decode_words = msgspec.json.Decoder(tuple[dict[str, int], dict[str, int]]).decode


class _Kept(NamedTuple):
    """The costly parts of earlier answers. They are used only when the next answer bears the same stamp."""

    stamp: str
    runs: dict[tuple[int, str, str], Runs]
    rows: dict[tuple[str, str], Words]
    vocabulary: dict[str, Words]
    forms: dict[str, Forms]


class EvidenceReader:
    def __init__(self, database: Database, counts: Counts) -> None:
        self._database, self._counts = database, counts
        self._kept: dict[str, _Kept] = {}
        self._room = _MOST_KEPT

    def read(self, model: Model, question: Question, person: str | None = None) -> tuple[Evidence, Personal]:
        kept = self._kept.get(model.id) or _Kept("", {}, {}, {}, {})
        places = [(index, context, question.prefix) for index, context in enumerate(question.contexts)]
        runs: list[Runs] = []
        while len(runs) < len(places) and (found := kept.runs.get(places[len(runs)])):
            runs.append(found)
        rows = list(map(kept.rows.get, question.rows))
        vocabulary = list(map(kept.vocabulary.get, question.prefixes))
        evidence, personal = self._ask(model, question, person, runs, rows, vocabulary)
        if evidence.stamp != kept.stamp:
            # Nothing is kept until the model has stood still between two reads, or an import would double them all.
            self._kept[model.id] = _Kept(evidence.stamp, {}, {}, {}, {})
            if runs or any(rows) or any(vocabulary):
                evidence, _ = self._ask(model, question, None, [], [None] * len(rows), [None] * len(vocabulary))
            return evidence, personal
        for place, new in zip(places[len(runs) :], evidence.runs, strict=False):
            if new.matched > _FEW_RUNS:
                self._keep(kept.runs, place, new)
        evidence.runs[:0] = runs
        evidence.rows = self._fill(kept.rows, question.rows, rows, evidence.rows)
        evidence.vocabulary = self._fill(kept.vocabulary, question.prefixes, vocabulary, evidence.vocabulary)
        return evidence, personal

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
        """Counts after `previous`, and in all: of these words, of its main followers, and of words with the prefixes."""
        keys = self._database.keys.model(model.id)
        request = msgspec.json.encode((words, prefixes, keys.initials, _WIDE_WORDS))
        tables = [keys.words, keys.alphabet, keys.followers + previous, keys.ranked + previous]
        return _decode_words(self._database.script("words")(tables, [request]))

    def _ask(
        self,
        model: Model,
        question: Question,
        person: str | None,
        runs: list[Runs],
        rows: list[Words | None],
        vocabulary: list[Words | None],
    ) -> tuple[Evidence, Personal]:
        """Asks for what is not given."""
        keys, prefix = self._database.keys.model(model.id), question.prefix
        request = (
            vars(keys),
            _LIMITS,
            prefix,
            [(text, buckets_of(text), buckets_of(text + prefix)) for text in question.contexts[len(runs) :]],
            [known.matched for known in runs],
            bool(question.skipping) and len(runs) < 2 and (question.skipping, buckets_of(question.skipping)),
            [start for start, known in zip(question.prefixes, vocabulary, strict=True) if not known],
            {start: list(known.counts) for start, known in zip(question.prefixes, vocabulary, strict=True) if known and start},
            [row for row, known in zip(question.rows, rows, strict=True) if not known],
        )
        script = "evidence", [keys.totals], [msgspec.json.encode(request)]
        if person is None:
            return _decode_evidence(self._database.script(script[0])(*script[1:])), Personal()
        own = self._database.keys.person(person, model.id)
        strings, reply = self._database.strings_and_script([own.history, own.hidden], *script)
        return _decode_evidence(reply), Personal(*strings)

    def _fill(self, kept: dict[Any, Words], asked: list[Any], known: list[Words | None], new: list[Words]) -> list[Words]:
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
