"""A real `xiawen serve` on scratch data, and a client for it."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from msgspec import json

XIAWEN = str(Path(sys.executable).with_name("xiawen"))
TOKEN = secrets.token_hex()


def environment(folder: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("XIAWEN_")}
    return inherited | {"XIAWEN_DATA_DIR": str(folder), "XIAWEN_TOKEN": TOKEN}


def timed_command(folder: Path, *args: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run([XIAWEN, *args], env=environment(folder), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    command = [XIAWEN, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment(folder), stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


class Times(list[float]):
    def ms(self, quantile: float) -> float:
        return 1000 * sorted(self)[int(quantile * (len(self) - 1))]

    def __str__(self) -> str:
        return f"p50 {self.ms(0.5):.2f} ms, p95 {self.ms(0.95):.2f} ms, p99 {self.ms(0.99):.2f} ms"


class Request(NamedTuple):
    path: str
    body: bytes
    content_type: str


def api_call(model: str, call: str, text: str, **more: object) -> Request:
    return Request(f"/api/models/{model}/{call}", json.encode({"text": text, **more}), "application/json")


def page_call(model: str, call: str, text: str) -> Request:
    form = urlencode({"model": model, "text": text}).encode()
    return Request(f"/chat/{call}", form, "application/x-www-form-urlencoded")


class Visitor:
    """A browser's cookie, on one kept-alive connection."""

    def __init__(self, url: str) -> None:
        self._connection = HTTPConnection(urlsplit(url).netloc)
        self._connection.request("GET", "/")
        reply = self._connection.getresponse()
        reply.read()
        self.cookie = reply.headers["Set-Cookie"].partition(";")[0]

    def post(self, request: Request, times: Times | None = None, **headers: str) -> bytes:
        started = time.perf_counter()
        headers |= {"Content-Type": request.content_type, "Cookie": self.cookie}
        self._connection.request("POST", request.path, request.body, headers)
        reply = self._connection.getresponse()
        body = reply.read()
        if times is not None:
            times.append(time.perf_counter() - started)
        if reply.status >= 400:
            raise RuntimeError(f"{request.path}: {reply.status} {body[:200]!r}")
        return body
