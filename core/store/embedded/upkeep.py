"""The keeper's regular round: it purges erased text, compacts the files, and leaves word of a failure."""

import math
from contextlib import suppress

import redis

from core.store.embedded import config
from core.store.embedded.files import record_length
from core.store.embedded.folder import Folder
from core.store.embedded.log import add_to_log, trim_log
from core.store.embedded.rewriting import compact
from core.store.erasure import purge


class Upkeep:
    def __init__(self, client: redis.Redis, folder: Folder) -> None:
        self._client, self._folder = client, folder
        self._rounds_since_purge = math.inf

    def run(self, *, stopping: bool) -> bool:
        """Returns whether the purge, if one was due, succeeded. Raises if the server cannot serve yet."""
        snapshot_bytes = self._snapshot_bytes()
        trim_log(self._folder)
        self._rounds_since_purge += 1
        for_overflow = stopping or self._is_overflow_due(snapshot_bytes)
        try:
            if purge(self._client, self._folder.prefixes(), for_overflow=for_overflow):
                self._rounds_since_purge = 0
        except redis.RedisError as error:  # A lost connection counts: the server exits if a rewrite fills its disk.
            add_to_log(self._folder, f"The files were not rewritten, and still hold erased text: {error}")
            with suppress(OSError):
                self._folder.purge_failed.touch()  # An empty file fits on a full disk.
            return False
        self._folder.purge_failed.unlink(missing_ok=True)
        try:
            compact(self._client)
        except redis.RedisError as error:
            add_to_log(self._folder, f"The files were not compacted: {error}")
        record_length(self._folder)
        return True

    def _snapshot_bytes(self) -> int:
        state = self._client.info("persistence")
        if state["loading"]:
            raise redis.BusyLoadingError
        return int(state.get("aof_base_size", 0))

    def _is_overflow_due(self, snapshot_bytes: int) -> bool:
        """Typists at their caps push text out all day, so the larger the files, the less often that rewrites them."""
        rounds = min(snapshot_bytes / config.OVERFLOW_BYTES_A_ROUND, config.MAX_OVERFLOW_ROUNDS)
        return self._rounds_since_purge >= rounds
