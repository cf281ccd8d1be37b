import http.client
import json
import os
import pty
import socket
import subprocess
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

from tests.fixtures.servers import wait_until
from tests.fixtures.web import XIAWEN, serving


def run(server, *arguments, **environment):
    return subprocess.run([*XIAWEN, *arguments], env=server.env | environment, capture_output=True, encoding="utf-8")


def fetch(server, method, path, body=None, **headers):
    with closing(http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=20)) as connection:
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20)


def is_listening(server):
    try:
        with connect(server):
            return True
    except ConnectionError:
        return False


def test_it_answers_as_soon_as_it_has_printed_its_address(served):
    assert fetch(served, "GET", "/healthz") == (200, '{"status":"ok"}')


def test_a_busy_port_is_refused_in_words(served):
    result = run(served, "serve", "--port", str(urlsplit(served.url).port))
    assert result.returncode == 1
    assert "is in use" in result.stderr
    assert "Traceback" not in result.stderr


def test_typists_and_the_owners_slow_upload_are_served_beside_hundreds_of_stalled_requests(served):
    body = b'{"sentences": ["slow but steady"]}'
    with ExitStack() as connections:

        def begin(path, headers=""):
            connection = connections.enter_context(connect(served))
            head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n{headers}\r\n"
            connection.sendall(head.encode() + body[:1])
            return connection

        authorization = f"Bearer {served.token}"
        fetch(served, "PUT", "/api/models/slow-upload", Authorization=authorization)
        upload = begin("/api/models/slow-upload/sentences", f"Authorization: {authorization}\r\n")
        for _ in range(200):
            begin("/api/models/default/messages")
        assert fetch(served, "POST", "/api/models/default/suggest", '{"text": "how"}')[0] == 200
        upload.sendall(body[1:])
        assert upload.recv(12) == b"HTTP/1.1 200"


def test_a_crowd_that_sends_at_once_is_all_served(served):
    request = b'POST /api/models/default/suggest HTTP/1.1\r\nHost: localhost\r\nContent-Length: 11\r\n\r\n{"text":""}'
    with ExitStack() as connections:
        crowd = [connections.enter_context(connect(served)) for _ in range(200)]
        for typist in crowd:
            typist.sendall(request)
        assert {typist.recv(12) for typist in crowd} == {b"HTTP/1.1 200"}


def test_chunked_bodies_are_read_and_limited(served):
    path = "/api/models/default/suggest"
    assert fetch(served, "POST", path, iter([b'{"text":', b'"how"}']))[0] == 200
    assert fetch(served, "POST", path, iter([b'{"text": "how"}', b" " * 2**20]))[0] == 413


def test_the_command_suggests_what_the_api_does_in_utf8(served):
    _, reply = fetch(served, "POST", "/api/models/textbook/suggest", json.dumps({"text": "我喜欢吃"}))
    assert json.loads(run(served, "suggest", "我喜欢吃", "--model", "textbook", "--json").stdout) == json.loads(reply)
    lines = run(served, "suggest", "我喜欢吃", "--model", "textbook", PYTHONIOENCODING="ascii").stdout.splitlines()
    assert [line.split("\t")[0] for line in lines] == [each["text"] for each in json.loads(reply)["suggestions"]]


def test_the_sign_in_link_names_this_server_and_not_the_token(served):
    link = run(served, "login").stdout.strip()
    assert link.startswith(f"{served.url}/login?code=")
    assert served.token not in link
    assert fetch(served, "GET", link.removeprefix(served.url))[0] == 200


def test_on_a_terminal_it_prints_a_sign_in_link(served):
    ours, theirs = pty.openpty()
    command = [*XIAWEN, "serve", "--port", "0", "--workers", "1"]
    with subprocess.Popen(command, env=served.env, stdout=theirs) as process, os.fdopen(ours) as terminal:
        os.close(theirs)
        try:
            url = terminal.readline().split()[-1]
            assert f"{url}/login?code=" in terminal.readline()
        finally:
            process.terminate()


def test_a_made_token_rotates_stays_out_of_the_log_and_workers_end_with_their_parent():
    with serving("--workers", "2") as server:

        def status_with(token):
            return fetch(server, "GET", "/api/models/default/keys", Authorization=f"Bearer {token}")[0]

        old = run(server, "token").stdout.strip()
        assert status_with(old) == 200
        new = run(server, "token", "--rotate").stdout.strip()
        assert {(status_with(old), status_with(new)) for _ in range(8)} == {(401, 200)}
        fetch(server, "POST", "/api/models/default/messages?text=quillfeather", "quillfeather")

        server.process.kill()
        wait_until(lambda: not is_listening(server))
        printed = server.process.stdout.read() + server.log.read_text()
        assert not [secret for secret in (old, new, "code=", "quillfeather") if secret in printed]
