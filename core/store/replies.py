"""Finds the taught replies that followed turns like the latest ones. Every read is bounded."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from core.ranking.similarity import Likeness
from core.store.keys import ModelKeys
from core.store.models import Model
from core.store.part import StorePart
from core.store.records import Record
from core.store.sentences import Sentences

MOST_REPLIES = 200
_RAREST_CUES = 48
_LATEST_A_CUE = 200


class Match(NamedTuple):
    similarity: float
    fit: float
    id: int
    record: Record


class Similar(NamedTuple):
    stamp: str  # as `Evidence.reply_stamp` is while they stand
    replies: list[Match]  # the most similar first


class Replies(StorePart):
    def similar(self, model: Model, cues: Mapping[str, float]) -> Similar:
        """Candidates come from the rarest cues, and are then scored on all."""
        keys = self._keyspace.model(model.id)
        totals: Any = self._client.hmget(keys.totals, ["reply_revision", "replies"])
        stamp, total = (totals[0] or b"").decode(), int(totals[1] or 0)
        if not (total and cues):
            return Similar(stamp, [])
        counts = self._database.script("indexes")([keys.totals], [keys.cues, " ".join(cues), 0])
        likeness = Likeness(cues, counts, total)
        known = sorted((count, cue) for cue, count in zip(cues, counts, strict=True) if count)[:_RAREST_CUES]
        ids = self._candidates(keys, {cue: likeness.worth[cue] for _, cue in known}) if known else []
        stored = Sentences(self._database).read(model, ids)
        read = [(id, record, record.origin.cues) for id, record in stored if record.origin and record.origin.cues]
        scores = likeness.score([packed for *_, packed in read]) if read else []
        found = [Match(*score, id, record) for score, (id, record, _) in zip(scores, read, strict=True)]
        return Similar(stamp, sorted(found, key=lambda match: (match.similarity, match.id), reverse=True))

    def _candidates(self, keys: ModelKeys, worth: dict[str, float]) -> list[int]:
        lists = self._database.script("indexes")([keys.totals], [keys.cues, " ".join(worth), _LATEST_A_CUE])
        postings = [np.fromstring(listed, np.int64, sep=" ") for listed in lists]
        ids, places = np.unique(np.concatenate(postings), return_inverse=True)
        scores = np.bincount(places, np.repeat(list(worth.values()), list(map(len, postings))))
        best: list[int] = ids[np.argsort(scores, kind="stable")[-MOST_REPLIES:]].tolist()
        return best
