"""No input gives a 500."""

import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fixtures.web import TOKEN

AWKWARD = [
    "",
    "default",
    "textbook",
    "1",
    "-1",
    "9" * 30,
    "\0",
    "\ud83d",
    "{a}",
    "*",
    "..",
    "<script>",
    "吃",
    "²",
    "a" * 3000,
]
texts = st.sampled_from(AWKWARD) | st.text(st.characters(), max_size=30)
values = st.recursive(texts | st.integers() | st.floats() | st.booleans() | st.none(), st.lists, max_leaves=4)
NAMES = [
    "text",
    "sentences",
    "user",
    "limit",
    "offset",
    "word",
    "model",
    "once",
    "code",
    "token",
    "next",
    "key",
    "kind",
    "origins",
    "label",
    "public",
    "n",
    "k",
    "id",
]
header_values = st.text(st.characters(min_codepoint=32, max_codepoint=255), max_size=40)
HEADERS = [
    *("HOST", "COOKIE", "AUTHORIZATION", "ORIGIN", "IDEMPOTENCY_KEY", "X_XIAWEN_KEY", "X_XIAWEN_VISITOR"),
    *("X_FORWARDED_FOR", "X_FORWARDED_PROTO", "ACCEPT_LANGUAGE", "HX_REQUEST", "RANGE", "IF_MODIFIED_SINCE"),
]
PREFIXES = ["", "Bearer ", "xiawen_visitor=", "xiawen_owner=", "xiawen_invitations=", "localhost"]


def escaped(text):
    return quote(text, safe="", errors="surrogatepass")


def encoded(fields):
    return "&".join(f"{name}={escaped(text)}" for name, text in fields.items())


@pytest.fixture
def send(make_app):
    app = make_app(trusted_proxies=1)
    routes = [(route, method) for route in app.url_map.iter_rules() for method in sorted(route.methods - {"HEAD"})]

    def send(data, /, **options):
        route, method = data.draw(st.sampled_from(routes))
        path = route.rule.replace("<model>", escaped(data.draw(st.just("default") | texts)))
        while "<" in path:
            path = path[: path.index("<")] + escaped(data.draw(texts)) + path[path.index(">") + 1 :]
        # The owner's deletions would leave the later examples no model to work on.
        is_owner = method != "DELETE" and data.draw(st.booleans())
        headers = {"Authorization": f"Bearer {TOKEN}"} if is_owner else {}
        with app.test_client(use_cookies=False).open(path, method=method, headers=headers, **options) as reply:
            assert reply.status_code < 500
            reply.get_data()

    return send


@settings(max_examples=300)
@given(data=st.data(), body=st.dictionaries(st.sampled_from(NAMES[:4]), values, max_size=2) | values)
def test_any_json(send, data, body):
    send(data, data=json.dumps(body), content_type="application/json")


@settings(max_examples=300)
@given(data=st.data(), fields=st.dictionaries(st.sampled_from(NAMES), texts))
def test_any_query_and_form(send, data, fields):
    query = encoded(fields) if data.draw(st.booleans()) else ""
    send(data, query_string=query, data=encoded(fields), content_type="application/x-www-form-urlencoded")


@settings(max_examples=150)
@given(
    data=st.data(),
    body=st.binary(max_size=60),
    query=header_values,
    content_type=st.sampled_from(["application/x-www-form-urlencoded", "multipart/form-data; boundary=a"]),
)
def test_any_bytes(send, data, body, query, content_type):
    send(data, data=body, content_type=content_type, environ_overrides={"QUERY_STRING": query})


@settings(max_examples=300)
@given(
    data=st.data(),
    headers=st.dictionaries(st.sampled_from(HEADERS), st.tuples(st.sampled_from(PREFIXES), header_values), max_size=3),
)
def test_any_headers(send, data, headers):
    environ = {f"HTTP_{name}": "".join(value) for name, value in headers.items()}
    send(data, json={"text": "hello"}, environ_overrides=environ)
