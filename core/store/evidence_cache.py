"""Keeps the parts of earlier evidence that were costly to read, for as long as their model is not written to."""

from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct, field

from core.ranking.evidence import Evidence, Question, Runs, Words
from core.text.spelling import Forms

_CAPACITY = 20_000  # parts, of all models together
# Parts this small are as quick to read again.
_FEW_RUNS, _FEW_WORDS = 6, 16


class _Parts(Struct):
    """What is kept of one model. It holds only while the model has this stamp."""

    stamp: str = ""
    runs: dict[tuple[int, str, str], Runs] = field(default_factory=dict)
    rows: dict[tuple[str, str], Words] = field(default_factory=dict)
    vocabulary: dict[str, Words] = field(default_factory=dict)
    forms: dict[str, Forms] = field(default_factory=dict)


class Cached(Struct):
    """The kept parts that one question asks for. None marks one that has to be read."""

    parts: _Parts
    runs: list[Runs]  # for its shortest contexts
    rows: list[Words | None]
    vocabulary: list[Words | None]


class EvidenceCache:
    def __init__(self) -> None:
        self._models: dict[str, _Parts] = {}
        self._room = _CAPACITY

    def answer(self, model_id: str, question: Question, read: Callable[[Cached], Evidence]) -> Evidence:
        """`read` fetches whatever the question needs beyond what is cached."""
        cached = _look_up(self._models.get(model_id) or _Parts(), question)
        evidence = read(cached)
        if evidence.stamp == cached.parts.stamp:
            self._complete(evidence, question, cached)
            return evidence
        # Nothing is kept until two reads in a row have the same stamp: during an import, all would be read twice.
        self._models[model_id] = _Parts(evidence.stamp)
        is_partial = cached.runs or any(cached.rows) or any(cached.vocabulary)
        return read(_look_up(_Parts(), question)) if is_partial else evidence

    def forms(
        self, model_id: str, stamp: str, headwords: Collection[str], read: Callable[[list[str]], dict[str, Forms]]
    ) -> dict[str, Forms]:
        parts = self._models.get(model_id)
        kept = parts.forms if parts and parts.stamp == stamp else {}
        forms = {headword: kept[headword] for headword in headwords if headword in kept}
        if len(forms) < len(headwords):
            for headword, found in read([headword for headword in headwords if headword not in forms]).items():
                forms[headword] = found
                self._keep(kept, headword, found)
        return forms

    def _complete(self, evidence: Evidence, question: Question, cached: Cached) -> None:
        """Keeps the costly parts that were just read, and adds the cached ones to the evidence."""
        parts = cached.parts
        for index, runs in enumerate(evidence.runs, len(cached.runs)):
            if runs.matched > _FEW_RUNS:
                self._keep(parts.runs, (index, question.contexts[index], question.prefix), runs)
        evidence.runs[:0] = cached.runs
        evidence.rows = self._merge(parts.rows, question.rows, cached.rows, evidence.rows)
        evidence.vocabulary = self._merge(parts.vocabulary, question.prefixes, cached.vocabulary, evidence.vocabulary)

    def _merge(
        self, kept: dict[Any, Words], asked: list[Any], cached: list[Words | None], new: list[Words]
    ) -> list[Words]:
        unused = iter(new)
        merged = [words or next(unused) for words in cached]
        for what, was_cached, words in zip(asked, cached, merged, strict=True):
            if not was_cached and (words.kinds > _FEW_WORDS or not what):
                self._keep(kept, what, words)
        return merged

    def _keep(self, kept: dict[Any, Any], key: object, value: object) -> None:
        kept[key] = value
        self._room -= 1
        if self._room <= 0:
            self._models, self._room = {}, _CAPACITY


def _look_up(parts: _Parts, question: Question) -> Cached:
    runs: list[Runs] = []
    for index, context in enumerate(question.contexts):
        if not (found := parts.runs.get((index, context, question.prefix))):
            break
        runs.append(found)
    rows, vocabulary = map(parts.rows.get, question.rows), map(parts.vocabulary.get, question.prefixes)
    return Cached(parts, runs, list(rows), list(vocabulary))
