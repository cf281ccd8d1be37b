"""One atomic change to a model: sentences out, sentences in, and the counts that go with them."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import msgspec
from msgspec import Struct

from core.errors import Conflict
from core.ranking.cues import unpack_cues
from core.store.database import Database
from core.store.keys import AUTHORS, CONVERSATIONS, CUES, SENTENCES_A_PAGE
from core.store.models import Model, no_such_model
from core.store.pacing import Pacer
from core.store.records import Record, Trust, encode_record
from core.store.tally import FEW_FOLLOWERS, tally

T = TypeVar("T")


class Ledger(Struct, frozen=True, omit_defaults=True):
    """Records how many sentences of a request or import are stored, so that a retry stores none of them twice."""

    key: str
    fingerprint: str  # of the request's text, or the token of whoever runs the import
    offset: int = -1
    seconds: int | None = None  # how long it is kept


class LedgerClosed(Conflict):
    """The series was stopped, or somebody else has taken it further."""


class _Entry(Struct, omit_defaults=True):
    record: str
    id: int | None = None
    indexes: list[str] = []  # the sorted sets that list its id, by what follows the model's id in their names


def encode_write(
    database: Database,
    model: Model,
    removed: Sequence[tuple[int, Record]] = (),
    added: Sequence[tuple[int | None, Record]] = (),
    ledger: Ledger | None = None,
) -> bytes:
    """The argument for write.lua. An added sentence with no id gets the next one."""

    def entries(sentences: Sequence[tuple[int | None, Record]]) -> list[_Entry]:
        return [_Entry(encode_record(record), id, _indexes(record)) for id, record in sentences]

    write = {
        "keys": vars(database.keyspace.model(model.id)),
        "page_size": SENTENCES_A_PAGE,
        "few_followers": FEW_FOLLOWERS,
        "removed": entries(removed),
        "forgotten": tally(record for _, record in removed),
        "added": entries(added),
        "taught": tally(record for _, record in added),
        "replies": [sum(bool(each.origin and each.origin.cues) for _, each in side) for side in (removed, added)],
        "ledger": ledger or False,
    }
    return msgspec.json.encode(write)


def _indexes(record: Record) -> list[str]:
    names = [AUTHORS + record.author] if record.author else []
    if origin := record.origin:
        names += [CUES + cue for cue in unpack_cues(origin.cues)]
        if origin.trust in (Trust.GUARDED, Trust.APPROVED) and not record.import_id:  # An import is undone as a whole.
            names.append(CONVERSATIONS + origin.voice)
    return names


def apply_writes(database: Database, model: Model, writes: Iterator[tuple[bytes, T]]) -> Iterator[tuple[int | None, T]]:
    """Applies them in order, preparing each while Redis works on the one before. Yields each outcome, and its note."""
    totals = database.keyspace.model(model.id).totals
    pacer = Pacer(database.client, totals)
    current = next(writes, None)
    while current:
        write, note = current
        with database.overlapped() as calls:
            reply = calls.script("write", totals, write)
            current = next(writes, None)
            answer = reply()
        yield _outcome(answer, model), note
        if current:
            pacer.step()


def apply_write(database: Database, model: Model, write: bytes) -> int | None:
    return next(apply_writes(database, model, iter([(write, None)])))[0]


def _outcome(answer: object, model: Model) -> int | None:
    """The first new id; or None, with nothing done, if a sentence to be removed has changed or gone."""
    match answer:
        case [b"ok", int(first_id)]:
            return first_id
        case [b"gone"]:
            raise no_such_model(model.name)
        case [b"mismatch"]:
            raise reused_key()
        case [b"closed"]:
            raise LedgerClosed("This teaching was stopped or taken over elsewhere, so no more of it was applied.")
    return None


def reused_key() -> Conflict:
    return Conflict("This Idempotency-Key was used for different text. Send a new key with each new request.")
