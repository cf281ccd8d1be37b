"""Long work gives way to typists. Redis does one thing at a time, and a suggestion asks it several in a row."""

import time

from core.store.connection import Client, optional_info

_OWN_REQUESTS_A_STEP = 4
_REST_SECONDS_A_REQUEST = 0.001
_LONGEST_REST_SECONDS = 0.04
_STEPS_WHEN_QUIET = 8


class Pacer:
    """Between two steps of work, sleeps in proportion to the requests that others made of the key's server."""

    def __init__(self, client: Client, key: str) -> None:
        self._client, self._key = client, key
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
        reports = optional_info(self._client, "stats", key=self._key)
        return sum(int(report.get("total_reads_processed", 0)) for report in reports)
