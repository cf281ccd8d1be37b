"""Gets erased text out of the embedded server's files.

The append-only file is a history of writes, so it keeps deleted text until it is rewritten. Whoever erases text
leaves a mark, and the keeper then rewrites the file: a purge. Marks are stored, so that they outlive a crash just as
the deletion does. On an outside Redis, nothing acts on them.

Marks are the fields of one hash. An erasure under way has its own, which holds the time until which its process is
taken to be alive: every purge until then leaves it in place for the next. All finished erasures share one field.
Another stands for overflow: the messages and history that the caps push out. messages.lua sets it in the same step.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from core.store.connection import Client, is_embedded
from core.store.database import Database
from core.store.embedded.rewriting import rewrite
from core.store.failures import REDIS_ERRORS
from core.store.heartbeat import heartbeat
from core.store.keys import Keyspace

LEASE_SECONDS = 30.0
_FINISHED = "finished"
_OVERFLOW = "overflow"


@contextmanager
def erasing(database: Database) -> Iterator[None]:
    """Wraps a deletion. What it has deleted so far goes in the next purge, even if it pauses, runs long or dies."""
    marks, name = database.keyspace.erasures, secrets.token_hex(8)

    def mark(field: str, until: float) -> None:
        database.together([("HDEL", marks, name), ("HSET", marks, field, f"{until} {name}")])

    try:
        with heartbeat(lambda: mark(name, time.time() + LEASE_SECONDS), LEASE_SECONDS):
            yield
    finally:
        with suppress(*REDIS_ERRORS):  # If this fails, the first mark stays, and lapses in time.
            mark(_FINISHED, 0)


def overflow_mark(database: Database) -> tuple[str, ...]:
    """The key, field and value for a script to set. Empty for an outside Redis, where it may lie on another node."""
    if not is_embedded(database.client):
        return ()
    return database.keyspace.erasures, _OVERFLOW, f"0 {secrets.token_hex(8)}"


def needs_purge(client: Client, prefixes: list[str]) -> bool:
    """Whether an erasure has ended that no purge has followed."""
    return any(_has_lapsed(value) for _, _, value in _read_marks(client, prefixes))


def purge(client: Client, prefixes: list[str], *, for_overflow: bool = True) -> bool:
    """Rewrites the files if a mark calls for it, and returns whether it did. Any rewrite takes the overflow along."""
    marks = _read_marks(client, prefixes)
    if not any(for_overflow or field.decode() != _OVERFLOW for _, field, _ in marks):
        return False
    lapsed = [(key, field, value) for key, field, value in marks if _has_lapsed(value)]
    rewrite(client)
    for key, field, value in lapsed:  # A mark that was set again meanwhile stays, for the next purge.
        Database(client, "").together([("HDEL", key, field)], only_if=[(("HGET", key, field), value)])
    return True


def _read_marks(client: Client, prefixes: list[str]) -> list[tuple[str, Any, Any]]:
    keys = [Keyspace(prefix).erasures for prefix in prefixes]
    return [(key, field, value) for key in keys for field, value in client.hgetall(key).items()]


def _has_lapsed(mark: bytes) -> bool:
    return float(mark.split()[0]) < time.time()
