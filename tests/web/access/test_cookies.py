"""A test client, like a browser, shares a host's cookies among its ports."""

import pytest

from core.access.keys import make_key
from core.models.starter import install_starter
from core.settings import Settings
from core.store import Store
from tests.fixtures.web import FEW_STARTER_LINES, TOKEN, cookie_of
from web.access.cookies import INVITATIONS_COOKIE, OWNER_COOKIE, VISITOR_COOKIE
from web.app import create_app

MESSAGES = "/api/models/team/messages"


def join_team(browser, app, text):
    store = app.services.store
    key = make_key(store, store.models.create("team"), "invitation")
    browser.get(f"/invitation?key={key.secret}")
    assert browser.post(MESSAGES, json={"text": text}).status_code == 200


def messages(browser):
    return [message["text"] for message in browser.get(MESSAGES).json["messages"]]


def is_owner(browser):
    return browser.get("/api/models/team/keys").status_code == 200


def turn_to(browser, app, port):
    browser.application = app
    app.config["SERVER_NAME"] = f"localhost:{port}"  # where the client sends its requests


@pytest.mark.parametrize(
    ("secrets", "ports"),
    [((None, None), (8000, 8001)), ((None, None), (8000, 8000)), (("same", "same"), (8000, 8001))],
    ids=["side by side", "in turns at one port", "a restored copy"],
)
def test_two_installs_on_one_host_leave_each_others_cookies_alone(real_redis_url, request, secrets, ports):
    installs = []
    for number, (secret, port) in enumerate(zip(secrets, ports, strict=True)):
        prefix = f"cookies-{request.node.callspec.indices['ports']}-{number}"
        settings = Settings(redis_url=real_redis_url, key_prefix=prefix, token=TOKEN, secret=secret)
        store = Store.open(settings)
        request.addfinalizer(store.client.close)
        install_starter(store, FEW_STARTER_LINES)
        installs.append((create_app(settings, store), port, f"sent to install {number}"))
    browser = installs[0][0].test_client()
    for app, port, text in installs:
        turn_to(browser, app, port)
        join_team(browser, app, text)
    for app, port, text in installs:
        turn_to(browser, app, port)
        assert messages(browser) == [text]
        browser.post("/login", data={"token": TOKEN})
    assert is_owner(browser)
    browser.post("/logout")
    assert not is_owner(browser)
    turn_to(browser, *installs[0][:2])
    assert is_owner(browser)


def test_cookies_with_bare_names_work_and_a_page_gives_the_visitor_one_that_others_leave_alone(app, visitor):
    join_team(visitor, app, "hello")
    visitor.post("/login", data={"token": TOKEN})
    browser = app.test_client()
    for kind in VISITOR_COOKIE, INVITATIONS_COOKIE:
        browser.set_cookie(kind, cookie_of(visitor, kind).value)
    assert messages(browser) == ["hello"]
    browser.get("/")
    browser.set_cookie(VISITOR_COOKIE, "of.another-install")
    assert messages(browser) == ["hello"]
    browser.set_cookie(OWNER_COOKIE, cookie_of(visitor, OWNER_COOKIE).value)
    assert is_owner(browser)
    browser.post("/logout")
    assert not is_owner(browser)


def test_cookies_follow_an_install_to_another_port(app, visitor):
    join_team(visitor, app, "hello")
    turn_to(visitor, app, 8001)
    assert messages(visitor) == ["hello"]


def test_a_language_is_chosen_for_one_install_and_a_bare_name_still_holds(app, visitor):
    visitor.set_cookie("xiawen_language", "zh")
    visitor.get("/?lang=en")
    assert '<html lang="en">' in visitor.get("/").text
    turn_to(visitor, app, 8001)
    assert '<html lang="zh-Hans">' in visitor.get("/").text
