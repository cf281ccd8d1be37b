import time

import pytest

from core.access.credentials import LINK_SECONDS, SESSION_SECONDS, Credentials
from core.settings import Settings
from tests.fixtures.web import TOKEN, cookie_of


def is_owner(client):
    return client.get("/api/models/default/keys").status_code == 200


def advance_clock(monkeypatch, seconds):
    later = time.time() + seconds
    monkeypatch.setattr("core.access.credentials.time.time", lambda: later)


@pytest.fixture
def credentials(store):
    return Credentials(store, Settings())


def test_the_token_signs_a_browser_in_and_is_not_in_its_cookie(visitor):
    reply = visitor.post("/login", data={"token": f" {TOKEN}\n"})
    assert reply.status_code == 303
    assert is_owner(visitor)
    assert TOKEN not in reply.headers["Set-Cookie"]
    assert "HttpOnly; SameSite=Lax" in reply.headers["Set-Cookie"]
    assert "Sign out" in visitor.get("/login").text


@pytest.mark.parametrize("token", ["", "wrong", TOKEN[:-1], "令牌"])
def test_a_wrong_token_is_refused(visitor, token):
    assert visitor.post("/login", data={"token": token}).status_code == 401
    assert not is_owner(visitor)


def test_a_wrong_bearer_token_is_refused_even_where_none_is_needed(stranger):
    reply = stranger.post("/api/models/default/suggest", json={"text": ""}, headers={"Authorization": "Bearer é"})
    assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_a_proxys_basic_authentication_is_passed_over(stranger):
    assert stranger.get("/api/models/default", auth=("ann", "secret")).status_code == 200


def test_a_link_survives_previews_and_works_once(visitor, app, credentials):
    code = credentials.make_link_code()
    previewer = app.test_client()
    assert [previewer.get(f"/login?code={code}").status_code for _ in range(2)] == [200, 200]
    assert not is_owner(previewer)
    visitor.post("/login", data={"code": code})
    assert is_owner(visitor)
    assert previewer.post("/login", data={"code": code}).status_code == 401
    assert "used up" in previewer.get(f"/login?code={code}").text


def test_a_link_runs_out(visitor, credentials, monkeypatch):
    code = credentials.make_link_code()
    advance_clock(monkeypatch, LINK_SECONDS + 1)
    assert visitor.post("/login", data={"code": code}).status_code == 401


def test_a_session_runs_out(visitor, monkeypatch):
    visitor.post("/login", data={"token": TOKEN})
    advance_clock(monkeypatch, SESSION_SECONDS + 1)
    assert not is_owner(visitor)


def test_signing_out_voids_a_copy_of_the_cookie(visitor, app):
    visitor.post("/login", data={"token": TOKEN})
    copy = app.test_client()
    copy.set_cookie("xiawen_owner", cookie_of(visitor, "xiawen_owner").value)
    assert is_owner(copy)
    visitor.post("/logout")
    assert not is_owner(visitor)
    assert not is_owner(copy)


def test_rotation_ends_the_token_its_sessions_and_links_on_every_worker(make_app, credentials):
    browser, script = make_app(token=None).test_client(), make_app(token=None).test_client()
    old, code = credentials.token(), credentials.make_link_code()
    browser.post("/login", data={"token": old})
    script.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {old}"
    assert is_owner(browser)
    assert is_owner(script)
    new = credentials.rotate_token()
    assert not is_owner(browser)
    assert not is_owner(script)
    assert browser.post("/login", data={"code": code}).status_code == 401
    script.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {new}"
    assert is_owner(script)


def test_changing_the_given_token_ends_sessions(visitor, make_app):
    visitor.post("/login", data={"token": TOKEN})
    visitor.application = make_app(token="another")
    assert not is_owner(visitor)


@pytest.mark.parametrize(("secret", "kept"), [(None, 1), ("another", 0)])
def test_a_visitor_is_known_to_workers_with_the_same_secret(visitor, make_app, secret, kept):
    visitor.post("/api/models/default/messages", json={"text": "hello"})
    visitor.application = make_app(secret=secret)
    assert len(visitor.get("/api/models/default/messages").json["messages"]) == kept


def test_a_cookie_with_a_wrong_signature_is_somebody_new(visitor):
    visitor.post("/api/models/default/messages", json={"text": "hello"})
    cookie = cookie_of(visitor, "xiawen_visitor")
    visitor.set_cookie(cookie.key, cookie.value[:33] + "0" * 32)
    assert visitor.get("/api/models/default/messages").json == {"messages": []}


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/teach?model=a", "/teach?model=a"),
        *((bad, "/") for bad in ("//x.test", "/\\x.test", "https://x.test", "/\t/x")),
    ],
)
def test_signing_in_leads_only_to_our_own_pages(visitor, wanted, reached):
    assert visitor.post("/login", data={"token": TOKEN, "next": wanted}).location == reached
