"""Finds the taught replies that followed turns like the latest ones. Every read is bounded."""

from collections.abc import Mapping
from math import fsum, log
from typing import Any, NamedTuple

import numpy as np

from core.ranking.cues import unpack_cues
from core.store.keys import ModelKeys
from core.store.models import Model
from core.store.part import StorePart
from core.store.records import Record
from core.store.sentences import Sentences

MOST_REPLIES = 200
_RAREST_CUES = 48
_LATEST_A_CUE = 200


class Similar(NamedTuple):
    stamp: str  # as `Evidence.reply_stamp` is while they stand
    replies: list[tuple[float, Record]]  # best first, each with its similarity from 0 to 1


class Replies(StorePart):
    def similar(self, model: Model, cues: Mapping[str, float]) -> Similar:
        """By the cosine of TF-IDF vectors. Candidates come from the rarest cues, and are then scored on all."""
        keys = self._keyspace.model(model.id)
        totals: Any = self._client.hmget(keys.totals, ["reply_revision", "replies"])
        stamp, total = (totals[0] or b"").decode(), int(totals[1] or 0)
        if not total:
            return Similar(stamp, [])
        counts = self._database.script("indexes")([keys.totals], [keys.cues, " ".join(cues), 0])
        rarity = [log(1 + total / max(count, 1)) for count in counts]
        worth = {cue: weight * idf**2 for (cue, weight), idf in zip(cues.items(), rarity, strict=True)}
        known = sorted((count, cue) for cue, count in zip(cues, counts, strict=True) if count)[:_RAREST_CUES]
        ids = self._candidates(keys, {cue: worth[cue] for _, cue in known}) if known else []
        most = sum(worth.values()) or 1.0
        scored = []
        for id, record in Sentences(self._database).read(model, ids):
            if record.origin and (its_cues := unpack_cues(record.origin.cues)):
                shared = fsum(map(worth.__getitem__, worth.keys() & its_cues))
                # The rarity of a reply's other cues is not read, so their number stands for its length.
                scored.append((shared / most * min(1.0, len(cues) / len(its_cues)) ** 0.5, id, record))
        scored.sort(key=lambda each: each[:2], reverse=True)
        return Similar(stamp, [(similarity, record) for similarity, _, record in scored])

    def _candidates(self, keys: ModelKeys, worth: dict[str, float]) -> list[int]:
        lists = self._database.script("indexes")([keys.totals], [keys.cues, " ".join(worth), _LATEST_A_CUE])
        postings = [np.fromstring(listed, np.int64, sep=" ") for listed in lists]
        ids, places = np.unique(np.concatenate(postings), return_inverse=True)
        scores = np.bincount(places, np.repeat(list(worth.values()), list(map(len, postings))))
        best: list[int] = ids[np.argsort(scores, kind="stable")[-MOST_REPLIES:]].tolist()
        return best
