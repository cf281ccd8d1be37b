"""Gets erased text out of the embedded server's files.

The append-only file is a history of writes, so it keeps deleted text until it is rewritten. Whoever erases text
leaves a mark, and the keeper purges. Marks are keys, so that they outlive a crash just as the deletion does.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis


def mark_erased(client: redis.Redis, prefix: str) -> None:
    """Asks for a purge of all that was deleted before this call. An outside Redis only stores the mark."""
    client.set(_new_mark(prefix), 1)


@contextmanager
def erasing(client: redis.Redis, prefix: str) -> Iterator[None]:
    """Wraps a deletion. The first mark covers a crash in the middle, and the second a purge in the middle."""
    mark_erased(client, prefix)
    try:
        yield
    finally:
        mark_erased(client, prefix)


def needs_purge(client: redis.Redis, prefixes: list[str]) -> bool:
    return any(client.exists(_new_mark(prefix), _taken_mark(prefix)) for prefix in prefixes)


def purge(client: redis.Redis, prefixes: list[str]) -> None:
    """Rewrites the files if there is a mark. Only one process may call this at a time."""
    if not needs_purge(client, prefixes):
        return
    # Set the marks aside, so that one left during the rewrite is still there for the next.
    for prefix in prefixes:
        if client.exists(_new_mark(prefix)):
            client.rename(_new_mark(prefix), _taken_mark(prefix))
    # A rewrite that is already running may have copied the data before the deletion.
    _wait_for_rewrite(client)
    client.bgrewriteaof()
    if _wait_for_rewrite(client)["aof_last_bgrewrite_status"] != "ok":
        raise redis.RedisError("The append-only file could not be rewritten.")
    client.delete(*map(_taken_mark, prefixes))


def _wait_for_rewrite(client: redis.Redis) -> dict[str, Any]:
    while True:
        state = client.info("persistence")
        if not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]):
            return state
        time.sleep(0.05)


def _new_mark(prefix: str) -> str:
    return f"{prefix}:erased"


def _taken_mark(prefix: str) -> str:
    return f"{prefix}:purging"
