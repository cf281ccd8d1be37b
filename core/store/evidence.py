"""Answers ranking's question in one round trip."""

import os
import msgspec

from core.ranking.evidence import Evidence, Question
from core.store.database import Database
from core.store.keys import run_bucket
from core.store.models import Model
from core.store.tally import FEW_FOLLOWERS

SAMPLE_RUNS = int(os.environ.get("SAMPLE", 24))  # read for each length of context
HEAD_WORDS = int(os.environ.get("HEAD", 16))  # read from each ranking
SCAN_WORDS = int(os.environ.get("SCAN", 160))  # looked through for those with a prefix
_LIMITS = SAMPLE_RUNS, HEAD_WORDS, SCAN_WORDS, FEW_FOLLOWERS

_decode = msgspec.json.Decoder(Evidence).decode


def read_evidence(database: Database, model: Model, question: Question) -> Evidence:
    keys = database.keys.model(model.id)
    contexts = filter(None, [*question.contexts, question.skipping])
    buckets = [keys.runs + run_bucket(*context.split(" ", 2)[:2]) for context in contexts]
    request = msgspec.json.encode((vars(keys), question, buckets, _LIMITS))
    return _decode(database.script("evidence")([keys.totals], [request]))
