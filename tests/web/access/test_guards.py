import io

import pytest
from flask import request

from tests.fixtures.web import TOKEN
from web.access import Right, requires
from web.access.guards import MAX_BODY_BYTES, client_network

MESSAGES = "/api/models/default/messages"


class Endless(io.RawIOBase):
    given = 0

    def read(self, size=-1):
        assert size > 0
        self.given += size
        return b" " * size


def post_chunked(client, path, stream, **options):
    environ = {"wsgi.input": stream, "wsgi.input_terminated": True, "HTTP_TRANSFER_ENCODING": "chunked"}
    return client.post(path, environ_overrides=environ, **options)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "https://chat.example.com", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://evil.test"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://evil.test", "X-Xiawen-Key": ""}, 403),
        ({"Origin": "http://evil.test", "X-Xiawen-Key": "made-up"}, 403),
    ],
)
def test_only_our_own_pages_and_scripts_may_write(visitor, headers, status):
    assert visitor.post(MESSAGES, json={"text": "hi"}, headers=headers).status_code == status
    assert len(visitor.get(MESSAGES).json["messages"]) == (status == 200)


def test_a_cross_site_form_cannot_replace_the_visitors_cookie(stranger):
    reply = stranger.post("/logout", headers={"Sec-Fetch-Site": "cross-site"})
    assert reply.status_code == 403
    assert "Set-Cookie" not in reply.headers


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "192.0.2.7", "[::1]:8000", "chat.example.com.:443"])
def test_known_hosts_are_answered(make_app, host):
    client = make_app(hosts=("chat.example.com",)).test_client()
    assert client.get("/healthz", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("path", ["/healthz", "/login", "/nope", "/static/favicon.svg"])
@pytest.mark.parametrize(
    "host", ["evil.test", "localhost.evil.test", "a@localhost", "localhost/a", "localhost:x", "[", "a" * 64, "a." * 200]
)
def test_unknown_hosts_are_refused_and_shown_nothing(stranger, host, path):
    reply = stranger.get(path, environ_overrides={"HTTP_HOST": host})
    assert reply.status_code == 400
    assert "XIAWEN_HOSTS" in reply.text
    assert "textbook" not in reply.text


@pytest.mark.parametrize("path", ["/login", "/nope"])
def test_pages_are_not_cached_and_run_only_our_files(stranger, path):
    headers = stranger.get(path).headers
    assert "script-src 'self';" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"
    assert "HX-Request" in ",".join(headers.getlist("Vary"))


def test_static_files_load_anywhere_and_set_no_cookie(stranger):
    with stranger.get("/static/favicon.svg") as reply:
        assert reply.headers["Access-Control-Allow-Origin"] == "*"
        assert "Set-Cookie" not in reply.headers
        assert "no-store" not in reply.headers["Cache-Control"]


@pytest.mark.parametrize(("proxies", "is_secure"), [(0, False), (1, True)])
def test_cookies_are_secure_behind_a_trusted_tls_proxy(make_app, proxies, is_secure):
    reply = make_app(trusted_proxies=proxies).test_client().get("/api/models", headers={"X-Forwarded-Proto": "https"})
    assert reply.headers["Set-Cookie"].endswith("Secure") == is_secure


@pytest.mark.parametrize("path", [MESSAGES, "/login"])
def test_a_body_that_says_it_is_too_large_is_not_read(stranger, path):
    body = Endless()
    environ = {"wsgi.input": body, "CONTENT_LENGTH": str(10**10), "CONTENT_TYPE": "application/x-www-form-urlencoded"}
    reply = stranger.post(path, environ_overrides=environ)
    assert (reply.status_code, body.given) == (413, 0)
    assert "1 MB" in reply.text


def test_a_chunked_body_is_read_only_up_to_the_limit(stranger):
    body = Endless()
    assert post_chunked(stranger, MESSAGES, body).status_code == 413
    assert body.given < 2 * MAX_BODY_BYTES
    assert post_chunked(stranger, MESSAGES, io.BytesIO(b'{"text": "hi"}')).status_code == 200


def test_a_form_that_was_cut_short_is_not_taken_for_whole(visitor):
    body = f"token={TOKEN}".encode()
    environ = {"wsgi.input_terminated": True, "CONTENT_LENGTH": str(len(body) + 9)}
    reply = visitor.post(
        "/login", data=body, content_type="application/x-www-form-urlencoded", environ_overrides=environ
    )
    assert reply.status_code == 400


def test_a_monitor_that_names_no_host_is_answered(stranger):
    assert stranger.get("/healthz", environ_overrides={"HTTP_HOST": ""}).status_code == 200


def test_a_view_may_take_large_uploads_and_reads_none_from_those_it_refuses(app, owner, stranger):
    @app.post("/upload")
    @requires(Right.OWNER, max_body=3 * MAX_BODY_BYTES)
    def upload():
        return str(len(request.files["file"].read()))

    size = 2 * MAX_BODY_BYTES
    assert owner.post("/upload", data={"file": (io.BytesIO(b"a" * size), "a.txt")}).text == str(size)
    body = Endless()
    assert post_chunked(stranger, "/upload", body).status_code == 401
    assert body.given == 0


@pytest.mark.parametrize(
    ("address", "network"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("192.0.2.7:5123", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"),
        ("[2001:db8:1:2::9]:5123", "2001:db8:1:2::/64"),
        ("anything", "unknown"),
        (None, "unknown"),
    ],
)
def test_an_address_stands_for_its_subscriber(address, network):
    assert client_network(address) == network
