"""Teaches conversations. What "me" said is stored as sentences, and what came before each only as its cues."""

import secrets
from collections.abc import Iterator, Sequence

from core.errors import Invalid, TooLarge
from core.ranking.cues import pack_cues
from core.store import Model, Store
from core.store.keys import digest
from core.store.records import Origin, Record, Trust, make_record
from core.text.sentence import clean_sentence
from core.text.turns import CONTEXT_TURNS, Turn

MAX_CONVERSATIONS = 200
MAX_TURNS = 10_000


def teach_conversations(
    store: Store, model: Model, conversations: Sequence[Sequence[Turn]], approved: bool = False, once: str | None = None
) -> list[str]:
    """Checks them all, then teaches them, and returns their ids. A repeat with the same `once` counts once."""
    if len(conversations) > MAX_CONVERSATIONS or sum(map(len, conversations)) > MAX_TURNS:
        raise TooLarge(
            "One call takes {conversations} conversations, with {turns} turns in all. Send them in parts.",
            conversations=MAX_CONVERSATIONS,
            turns=MAX_TURNS,
        )
    cleaned = [list(_cleaned(turns, number)) for number, turns in enumerate(conversations, 1)]
    fingerprint = digest(repr(cleaned), str(approved))
    ids = [digest(once or secrets.token_hex(), fingerprint, str(number)) for number in range(len(cleaned))]
    trust = Trust.APPROVED if approved else Trust.GUARDED
    records = (record for id, turns in zip(ids, cleaned, strict=True) for record in _records(model, turns, trust, id))
    list(store.sentences.append(model, records, store.sentences.ledger(model, "conversations", once, [fingerprint])))
    return ids


def _cleaned(turns: Sequence[Turn], number: int) -> Iterator[Turn]:
    for place, turn in enumerate(turns, 1):
        try:
            yield Turn(True, clean_sentence(turn.text)) if turn.mine else turn
        except Invalid as error:
            problem = "Conversation {number}, turn {place}: {cause} Nothing was taught."
            raise type(error)(problem, number=number, place=place, cause=error) from None


def _records(model: Model, turns: Sequence[Turn], trust: Trust, id: str) -> Iterator[Record]:
    for at, turn in enumerate(turns):
        if turn.mine:
            cues = pack_cues(turns[max(at - CONTEXT_TURNS, 0) : at])
            yield make_record(model, turn.text, origin=Origin(trust, digest(id), cues))
