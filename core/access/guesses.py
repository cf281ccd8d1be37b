"""Slows down whoever guesses at the owner's token."""

import math
import threading
import time

from core.access.limits import MINUTE, OverLimit

WRONG_TOKENS_A_MINUTE = 10  # From one address, at each worker.


class Guesses:
    """Kept in memory, so the right token costs no round trip, and guesses sent together are still counted in turn."""

    def __init__(self) -> None:
        self._wrong: dict[str, set[int]] = {}  # by address
        self._minute_ends = 0.0
        self._lock = threading.Lock()

    def count(self, address: str, token: str, *, is_right: bool) -> None:
        """Once an address has used up its guesses, this refuses the right token too: else luck would still show."""
        with self._lock:
            now = time.monotonic()
            if now >= self._minute_ends:
                self._wrong, self._minute_ends = {}, now + MINUTE
            if len(self._wrong.get(address, ())) >= WRONG_TOKENS_A_MINUTE:
                raise OverLimit(
                    "Too many wrong tokens have come from your address. "
                    "Try again in {seconds} s, or run xiawen login for a sign-in link.",
                    math.ceil(self._minute_ends - now),
                )
            if not is_right:
                # The same one again is no new guess, so a script with an old token locks nobody out.
                self._wrong.setdefault(address, set()).add(hash(token))
