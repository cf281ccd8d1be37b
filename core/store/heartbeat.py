"""Shows that a process is still at work, by renewing a mark that would otherwise run out."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from core.errors import XiawenError
from core.store.failures import REDIS_ERRORS

_BEATS_A_LEASE = 6


@contextmanager
def heartbeat(renew: Callable[[], object], lease_seconds: float) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(lease_seconds / _BEATS_A_LEASE):
            with suppress(XiawenError, *REDIS_ERRORS):  # The work itself will meet the same failure, and report it.
                renew()

    renew()
    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield
    finally:
        ended.set()
        heart.join()
