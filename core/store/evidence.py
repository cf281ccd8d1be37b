"""Answers ranking's questions, each in one round trip of bounded size."""

import msgspec

from core.ranking.evidence import Evidence, Question
from core.store.database import Database
from core.store.models import Model
from core.store.runs import buckets_of
from core.store.tally import FEW_FOLLOWERS

SAMPLE_RUNS = 24  # read for each length of context
HEAD_WORDS = 16  # read from each ranking
SCAN_WORDS = 160  # looked through for those with a prefix
_LIMITS = SAMPLE_RUNS, HEAD_WORDS, SCAN_WORDS, FEW_FOLLOWERS
_WIDE_WORDS = 40

_decode_evidence = msgspec.json.Decoder(Evidence).decode
_decode_words = msgspec.json.Decoder(tuple[dict[str, int], dict[str, int]]).decode


def read_evidence(database: Database, model: Model, question: Question) -> Evidence:
    keys = database.keys.model(model.id)
    contexts = [(context, buckets_of(context), buckets_of(context + question.prefix)) for context in question.contexts]
    skipping = (question.skipping, buckets_of(question.skipping)) if question.skipping else False
    asked = contexts, skipping, question.prefix, question.rows, question.prefixes
    request = msgspec.json.encode((vars(keys), _LIMITS, *asked))
    return _decode_evidence(database.script("evidence")([keys.totals], [request]))


def read_words(
    database: Database, model: Model, previous: str, words: list[str], prefixes: list[str]
) -> tuple[dict[str, int], dict[str, int]]:
    """Counts after `previous`, and in all: of these words, of its main followers, and of words with the prefixes."""
    keys = database.keys.model(model.id)
    request = msgspec.json.encode((words, prefixes, keys.initials, _WIDE_WORDS))
    tables = [keys.words, keys.alphabet, keys.followers + previous, keys.ranked + previous]
    return _decode_words(database.script("words")(tables, [request]))
