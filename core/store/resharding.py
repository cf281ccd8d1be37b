"""Keeps answers and writes whole while a cluster moves a slot, whose keys then lie partly on each of two nodes."""

import re
from collections.abc import Iterator
from typing import Any

from redis.exceptions import TryAgainError

_HASH_TAG = re.compile(r"\{([^}]+)\}")


def absent_key(prefix: str, beside: str | bytes) -> str:
    """A key that never exists, in the same slot as another.

    Our scripts reach keys that they do not declare, and would stop halfway at one that has moved. But while a slot
    moves, both nodes turn away a command that declares several keys unless they hold them all. Neither holds this one.
    """
    key = beside.decode(errors="replace") if isinstance(beside, bytes) else beside
    tag = _HASH_TAG.search(key)
    return f"{prefix}:{{{tag[1] if tag else key}}}:absent"


def scan_cluster(cluster: Any, pattern: str, count: int) -> Iterator[bytes]:
    """Raises at its end if a slot has moved, since its keys may have gone to a node that was scanned already."""
    cluster.nodes_manager.initialize()  # A node may have joined.
    before = _slots(cluster)
    yield from cluster.scan_iter(match=pattern, count=count)
    if _slots(cluster) != before or any(moving for _, moving in before.values()):
        raise TryAgainError("A slot moved during the scan.")


def _slots(cluster: Any) -> dict[str, tuple[Any, Any]]:
    """Each primary's slots, and those of them that are moving, which only the node itself reports."""
    return {
        node.name: (seen["slots"], seen["migrations"])
        for node in cluster.get_primaries()
        for seen in cluster.execute_command("CLUSTER NODES", target_nodes=node).values()
        if "myself" in seen["flags"]
    }
