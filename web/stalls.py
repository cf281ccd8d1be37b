"""Keeps callers who stop in the middle of a request's body from holding up the rest.

Granian gives each request a thread, and cannot time a body out. So there are thousands of threads, which cost little
while they wait. Only a few may work at once: hundreds would spend seconds in contending for the interpreter.
"""

import threading
from collections import Counter
from collections.abc import Iterable
from queue import SimpleQueue
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

from web.access.guards import client_network


class StallGuard:
    """Wraps an app. A request takes a turn to work, and gives it up while it waits for its body."""

    def __init__(self, app: WSGIApplication, turns: int, waits_per_address: int) -> None:
        self._app, self._waits_per_address = app, waits_per_address
        self._turns = SimpleQueue[None]()  # A semaphore, at a tenth of the cost of Python's own.
        for _ in range(turns):
            self._turns.put(None)
        self._waits: Counter[str] = Counter()  # by address
        self._lock = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["wsgi.input"] = _Body(self, environ["wsgi.input"], environ["REMOTE_ADDR"])
        self._turns.get()
        try:
            return self._app(environ, start_response)
        finally:
            self._turns.put(None)

    def read(self, stream: InputStream, size: int, address: str) -> bytes:
        with self._lock:
            if self._waits[address] >= self._waits_per_address:
                raise ConnectionAbortedError  # Werkzeug takes it for a body that was cut short.
            self._waits[address] += 1
        self._turns.put(None)
        try:
            return stream.read(size)
        finally:
            with self._lock:
                self._waits[address] -= 1
                if not self._waits[address]:
                    del self._waits[address]
            self._turns.get()


class _Body:
    """Has only `read`, which is all that Werkzeug needs."""

    __slots__ = ("_address", "_guard", "_stream")

    def __init__(self, guard: StallGuard, stream: InputStream, peer: str) -> None:
        self._guard, self._stream = guard, stream
        self._address = client_network(peer) if ":" in peer else peer  # Parsing is slow, and IPv4 needs none.

    def read(self, size: int) -> bytes:
        return self._guard.read(self._stream, size, self._address)
