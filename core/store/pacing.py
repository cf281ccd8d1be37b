"""Long work gives way to typists. Redis does one thing at a time, and a suggestion asks it several in a row."""

import time
from typing import Any

from redis import RedisCluster, ResponseError

from core.server.connection import Client

_OWN_REQUESTS_A_STEP = 4
_REST_SECONDS_A_REQUEST = 0.001
_LONGEST_REST_SECONDS = 0.04
_STEPS_WHEN_QUIET = 8


class Pacer:
    """Rests in proportion to what others have asked of the key's server, so on a quiet one it costs nothing."""

    def __init__(self, client: Client, key: str) -> None:
        self._client, self._key = client, key
        self._is_cluster = isinstance(client, RedisCluster)
        self._requests: int | None = None
        self._steps, self._steps_between_looks = 0, 1

    def step(self) -> None:
        self._steps += 1
        if self._steps < self._steps_between_looks:
            return
        before, self._requests = self._requests, self._count_requests()
        others = 0 if before is None else self._requests - before - self._steps * _OWN_REQUESTS_A_STEP
        self._steps, self._steps_between_looks = 0, 1 if before is None or others > 0 else _STEPS_WHEN_QUIET
        if others > 0:
            time.sleep(min(others * _REST_SECONDS_A_REQUEST, _LONGEST_REST_SECONDS))

    def _count_requests(self) -> int:
        client: Any = self._client
        node = {"target_nodes": client.get_node_from_key(self._key)} if self._is_cluster else {}
        try:
            return int(client.info("stats", **node).get("total_reads_processed", 0))
        except ResponseError:  # Some hosted services keep INFO to themselves.
            return 0
