"""Reads a conversation once for each new turn, and keeps the result in the worker's memory for the keys that follow."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from core.ranking.cues import cues_of, read_turn
from core.ranking.guard import Witnesses, agree
from core.ranking.searched import Scene, make_scene
from core.store import Model, Store
from core.store.messages import MAX_SUGGESTION_CHARS
from core.store.records import Record, Trust
from core.store.replies import Match
from core.text.cut import Cut
from core.text.history import history_line
from core.text.turns import Turn
from core.text.units import to_units

_SHARPNESS = 4  # how much more a closer reply counts
_LEAST_FIT = 0.125
_LEAST_SHARE = 0.1  # of the similar replies' weight. A less likely reply would take the place of a likelier word.
_NOVELTY = 0.25**_SHARPNESS  # the weight left for a reply that nobody has written yet


class WholeReply(NamedTuple):
    text: str
    units: tuple[str, ...]
    probability: float
    times: int  # among the similar replies
    among: int


class Reading(NamedTuple):
    scene: Scene
    whole_replies: list[WholeReply]  # likeliest first
    stamp: str


def read_context(store: Store, model: Model, turns: tuple[Turn, ...], stamp: str | None = None) -> Reading:
    """With the `stamp` of fresh evidence, one that was read before the model's replies changed is read again."""
    kept = _kept(store, model, turns)
    if not kept or stamp not in (None, kept[0].stamp):
        kept[:] = [_read(store, model, turns)]
    return kept[0]


@lru_cache(maxsize=256)
def _kept(store: Store, model: Model, turns: tuple[Turn, ...]) -> list[Reading]:
    return []


def _read(store: Store, model: Model, turns: tuple[Turn, ...]) -> Reading:
    stamp, replies = store.replies.similar(model, cues_of(turns))
    said = [read_turn(turn, model.custom_words) for turn in turns]
    scene = make_scene(
        said, [_line(record.cut.joined_keys, _voice(record), _details(record)) for *_, record in replies]
    )
    already = {each.cut.joined_keys for each in said if each.mine}
    return Reading(scene, _whole_replies(replies, model.agreement, already), stamp)


def _whole_replies(replies: list[Match], agreement: int, already: set[str]) -> list[WholeReply]:
    """Those that may be offered as they stand: approved, or written alike in enough conversations."""
    groups: dict[str, list[tuple[float, Record]]] = defaultdict(list)
    for _, fit, _, record in sorted(replies, key=lambda match: -match.fit):
        groups[record.cut.joined_keys].append((fit, record))
    total = sum(match.fit**_SHARPNESS for match in replies)
    found: list[WholeReply] = []
    for joined, group in groups.items():
        if group[0][0] < _LEAST_FIT:
            break
        witnesses = [Witnesses({voice}, bool(_details(each))) for _, each in group if (voice := _voice(each))]
        if not agree(witnesses, 0, agreement):
            group = [each for each in group if not _voice(each[1])]
        if (
            group
            and len(group[0][1].text) <= MAX_SUGGESTION_CHARS
            and joined not in already
            and all(keys := joined.split(" "))
        ):
            weight = sum(fit**_SHARPNESS for fit, _ in group)
            if weight >= _LEAST_SHARE * total:
                chance = weight / (total + _NOVELTY)
                found.append(WholeReply(group[0][1].text, tuple(to_units(keys)), chance, len(group), len(replies)))
    return sorted(found, key=lambda reply: -reply.probability)


@lru_cache(maxsize=1 << 13)  # The same replies come up for many turns.
def _line(joined_keys: str, voice: str, details: tuple[int, ...]) -> str:
    return history_line("", Cut(joined_keys, []), voice, details)


def _voice(record: Record) -> str:
    return record.origin.voice if record.origin and record.origin.trust is Trust.GUARDED else ""


def _details(record: Record) -> tuple[int, ...]:
    return record.origin.details if record.origin else ()
