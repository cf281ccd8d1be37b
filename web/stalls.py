"""Gives up on callers who stop in the middle of a request's body. Granian would keep a thread for each, for ever.

More threads are no cure: hundreds that wake together spend seconds in contending for the interpreter.
"""

import threading
from collections import Counter
from collections.abc import Iterable
from queue import Empty, SimpleQueue
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from web.access.guards import client_network

# A read waits for all that it asks for, so these two set the slowest upload that gets through.
PATIENCE_SECONDS = 60
READ_BYTES = 8 * 1024
_PROMPT_SECONDS = 0.2  # A read that takes longer is a slow one. A busy server needs some of this itself.

Inbox = SimpleQueue[bytes | None]  # Gets what was read, or None to stop waiting.


class StallGuard:
    """Wraps an app that granian serves. At most `max_slow` threads wait on visitors' slow reads."""

    def __init__(self, app: WSGIApplication, max_slow: int) -> None:
        self._app, self._max_slow = app, max_slow
        self._slow: dict[Inbox, str] = {}  # With the caller's address. The longest wait comes first.
        self._lock = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["wsgi.input"] = body = _Body(environ, self)
        try:
            return self._app(environ, start_response)
        finally:
            body.close()

    def wait(self, inbox: Inbox, environ: WSGIEnvironment) -> bytes | None:
        """None if nothing came in time, or if the thread was needed for somebody else."""
        try:
            return inbox.get(timeout=_PROMPT_SECONDS)
        except Empty:
            identity = environ["xiawen.visit"].identity
        if not (identity and identity.caller.is_owner):
            self._add_slow(inbox, client_network(environ.get("REMOTE_ADDR")))
        try:
            return inbox.get(timeout=PATIENCE_SECONDS)
        except Empty:
            return None
        finally:
            with self._lock:
                self._slow.pop(inbox, None)

    def _add_slow(self, inbox: Inbox, address: str) -> None:
        """To make room, it ends the longest wait of the address that has the most."""
        with self._lock:
            self._slow[inbox] = address
            if len(self._slow) > self._max_slow:
                waits = Counter(self._slow.values())
                ended = max(self._slow, key=lambda each: waits[self._slow[each]])
                del self._slow[ended]
                ended.put(None)


class _Body:
    """Werkzeug needs only `read`, and takes an OSError for a body that was cut short."""

    __slots__ = ("_environ", "_guard", "_stream")

    def __init__(self, environ: WSGIEnvironment, guard: StallGuard) -> None:
        self._stream, self._environ, self._guard = environ["wsgi.input"], environ, guard

    def read(self, size: int) -> bytes:
        if self._stream is not None:
            inbox: Inbox = SimpleQueue()
            # Granian's only read that can be called off. It is private, so pyproject.toml holds granian's version.
            cancel = self._stream._read_cb(min(size, READ_BYTES), inbox.put)
            if (data := self._guard.wait(inbox, self._environ)) is not None:
                return data
            if cancel:
                cancel()
            self.close()
        raise TimeoutError

    def close(self) -> None:
        """Granian keeps a stalled connection open until its stream is let go, and a collection may be far off."""
        self._stream = None
