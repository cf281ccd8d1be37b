import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from web.stalls import StallGuard


class Stalled:
    def __init__(self):
        self.is_awaited, self.has_come = threading.Event(), threading.Event()

    def read(self, size):
        self.is_awaited.set()
        self.has_come.wait(20)
        return b"late"


def test_a_stalled_body_holds_no_turn_and_counts_only_against_its_own_address():
    guard = StallGuard(lambda environ, _: environ["wsgi.input"].read(100), turns=1, waits_per_address=1)

    def send(body, address):
        return guard({"wsgi.input": body, "REMOTE_ADDR": address}, None)

    stalled = Stalled()
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(send, stalled, "2001:db8::1")
        assert stalled.is_awaited.wait(20)
        assert send(io.BytesIO(b"prompt"), "192.0.2.7") == b"prompt"
        with pytest.raises(ConnectionAbortedError):
            send(io.BytesIO(b"one too many"), "2001:db8::2")
        assert not reply.done()
        stalled.has_come.set()
        assert reply.result() == b"late"
    assert send(io.BytesIO(b"room again"), "2001:db8::2") == b"room again"
