"""Gets erased text out of the embedded server's files.

The append-only file is a history of writes, so it keeps deleted text until it is rewritten. Whoever erases text
leaves a mark, and the keeper purges. Marks are stored, so that they outlive a crash just as the deletion does.
An outside Redis only stores them.

They are the fields of one hash. An erasure under way has its own, which holds the time until which its process is
taken to be alive: every purge until then leaves it in place for the next. All finished erasures share one field.
"""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import redis

from core.server.failures import REDIS_ERRORS
from core.server.rewriting import rewrite

LEASE_SECONDS = 30.0
_BEATS_A_LEASE = 6
_FINISHED = "finished"

# A full Redis lets a script go on once it has deleted, and erasing must work there above all.
_MOVE_MARK = "redis.call('HDEL', KEYS[1], ARGV[1]); redis.call('HSET', KEYS[1], ARGV[2], ARGV[3])"
_CLEAR_MARK = "if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HDEL', KEYS[1], ARGV[1]) end"


@contextmanager
def erasing(client: redis.Redis, prefix: str) -> Iterator[None]:
    """Wraps a deletion. What it has deleted so far goes in the next purge, even if it pauses, runs long or dies."""
    name, ended = secrets.token_hex(8), threading.Event()

    def mark(field: str, until: float) -> None:
        client.eval(_MOVE_MARK, 1, _marks(prefix), name, field, f"{until} {name}")

    def beat() -> None:
        while not ended.wait(LEASE_SECONDS / _BEATS_A_LEASE):
            with suppress(*REDIS_ERRORS):
                mark(name, time.time() + LEASE_SECONDS)

    mark(name, time.time() + LEASE_SECONDS)
    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield
    finally:
        ended.set()
        heart.join()
        with suppress(*REDIS_ERRORS):  # The first mark stands, and lapses.
            mark(_FINISHED, 0)


def needs_purge(client: redis.Redis, prefixes: list[str]) -> bool:
    """Whether an erasure has ended that no purge has followed."""
    return any(_has_lapsed(value) for _, _, value in _read_marks(client, prefixes))


def purge(client: redis.Redis, prefixes: list[str]) -> None:
    """Rewrites the files if there is a mark."""
    if not (marks := _read_marks(client, prefixes)):
        return
    lapsed = [(key, field, value) for key, field, value in marks if _has_lapsed(value)]
    rewrite(client)
    for mark in lapsed:
        client.eval(_CLEAR_MARK, 1, *mark)  # One that was set again meanwhile awaits the next purge.


def _read_marks(client: redis.Redis, prefixes: list[str]) -> list[tuple[str, Any, Any]]:
    return [(key, field, value) for key in map(_marks, prefixes) for field, value in client.hgetall(key).items()]


def _has_lapsed(mark: bytes) -> bool:
    return float(mark.split()[0]) < time.time()


def _marks(prefix: str) -> str:
    return f"{prefix}:erasures"
