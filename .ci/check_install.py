"""Installs Xiawen from the wheel or URL given into a fresh environment, and checks that it serves from there."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

REQUIREMENTS = Path(__file__).resolve().parents[1] / "requirements.txt"
START_SECONDS = 120


def main(source: str) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("XIAWEN_", "PYTHONPATH"))}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        programs = Path(folder, "venv", "bin")
        venv.create(programs.parent, with_pip=True)
        install = [programs / "pip", "install", "--quiet", "--constraint", REQUIREMENTS, source]
        subprocess.run(install, env=environment, check=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        server = subprocess.Popen(
            [programs / "xiawen", "serve", "--port", str(port)],
            cwd=folder,
            env=environment | {"XIAWEN_DATA_DIR": f"{folder}/data"},
        )
        try:
            wait_for_health(server, port)
            check_pages_and_suggestions(port)
        finally:
            server.terminate()
            server.wait(30)
    print(f"Xiawen serves when installed from {source}")


def wait_for_health(server: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            if fetch(port, "/healthz")[0] == 200:
                return
        time.sleep(0.2)
    sys.exit("/healthz never answered 200.")


def check_pages_and_suggestions(port: int) -> None:
    for path, expected in (("/", b"<html"), ("/static/vendor/htmx.min.js", b"htmx")):
        status, body = fetch(port, path)
        if status != 200 or expected not in body:
            sys.exit(f"{path} answered {status}: {body[:200]!r}")
    # The word list alone may give suggestions, so counts have to show that the starter text is there.
    for path, request, field in (
        ("/api/models/default/suggest", {"text": "谢谢"}, "suggestions"),
        ("/api/models/default/bigrams?word=thank", None, "next"),
    ):
        status, body = fetch(port, path, request)
        if status != 200 or not json.loads(body)[field]:
            sys.exit(f"{path} answered {status}: {body[:200]!r}")


def fetch(port: int, path: str, body: dict[str, str] | None = None) -> tuple[int, bytes]:
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        if body is None:
            connection.request("GET", path)
        else:
            connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        reply = connection.getresponse()
        return reply.status, reply.read()


if __name__ == "__main__":
    main(sys.argv[1])
