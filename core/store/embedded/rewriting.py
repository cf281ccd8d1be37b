"""Rewrites the append-only file as a snapshot of what stands now."""

import time
from typing import Any

import redis

_SHORT_HISTORY_BYTES = 4 << 20


def rewrite(client: redis.Redis) -> None:
    # A rewrite that is already running may have copied the data before the latest changes.
    _wait_for_rewrite(client)
    client.bgrewriteaof()
    if _wait_for_rewrite(client)["aof_last_bgrewrite_status"] != "ok":
        raise redis.RedisError("The append-only file could not be rewritten.")


def compact(client: redis.Redis) -> None:
    """A start replays the writes since the last snapshot, which takes about as long as making them did."""
    state = client.info("persistence")
    snapshot = state.get("aof_base_size", 0)
    if state.get("aof_current_size", 0) - snapshot > max(_SHORT_HISTORY_BYTES, snapshot / 4):
        rewrite(client)


def _wait_for_rewrite(client: redis.Redis) -> dict[str, Any]:
    while True:
        state = client.info("persistence")
        if not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]):
            return state
        time.sleep(0.05)
