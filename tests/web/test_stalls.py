import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.fixtures.servers import wait_until
from web import stalls
from web.access import Caller
from web.stalls import StallGuard


class Stalled:
    """A request whose body comes only when `deliver` is called."""

    def __init__(self, address="192.0.2.7", *, is_owner=False):
        self.cancelled = threading.Event()
        visit = SimpleNamespace(identity=SimpleNamespace(caller=Caller("somebody", is_owner)))
        self.environ = {"wsgi.input": self, "REMOTE_ADDR": address, "xiawen.visit": visit}

    def _read_cb(self, size, callback):
        self.deliver = callback
        return self.cancelled.set


def read_body(environ, start_response):
    return environ["wsgi.input"].read(100)


def test_a_read_is_called_off_when_patience_runs_out(monkeypatch):
    monkeypatch.setattr(stalls, "PATIENCE_SECONDS", 0)
    request = Stalled()
    with pytest.raises(TimeoutError):
        StallGuard(read_body, max_slow=1)(request.environ, None)
    assert request.cancelled.is_set()


def test_room_is_made_at_the_cost_of_the_address_that_stalls_most_and_never_of_the_owner():
    guard = StallGuard(read_body, max_slow=2)
    requests = owner, phone, first, second = Stalled(is_owner=True), Stalled("198.51.100.1"), Stalled(), Stalled()
    with ThreadPoolExecutor(4) as pool:
        replies = {}
        for request, slow in zip(requests, (0, 1, 2, 2), strict=True):
            replies[request] = pool.submit(guard, request.environ, None)
            wait_until(lambda request=request, slow=slow: hasattr(request, "deliver") and len(guard._slow) == slow)
        assert isinstance(replies[first].exception(), TimeoutError)
        for request in owner, phone, second:
            request.deliver(b"late")
            assert replies[request].result() == b"late"
