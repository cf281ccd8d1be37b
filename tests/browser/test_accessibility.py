"""axe-core finds nothing on any page, in either language, light or dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.fixtures.owner import choose_file, sign_in

VISITORS_PAGES = [
    "/teach",
    "/skipgrams?pad_left=1",
    "/skipgrams?n=0",
    "/skipgrams?text=a+b+c+d+e+f+g+h+i+j&n=3&k=4",
    "/skipgrams/coverage",
    "/explore",
    "/explore?model=textbook&word=吃&trail=我",
    "/explore/sentence",
    "/explore/generate",
    "/explore/pad",
    "/explore/about",
    "/models",
    "/login",
    "/api",
    "/no-such-page",
]
TABS = ["imports", "sentences", "words", "sharing", "settings"]

pytestmark = pytest.mark.parametrize("language", ["en", "zh"])


def findings(page):
    """Only colours differ in the dark, so only they are checked again."""
    found = []
    for scheme, only in [("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})]:
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page, options={"resultTypes": ["violations"]} | only).response["violations"]
        found += [f"{scheme}: {rule['id']}: {node['html'][:120]}" for rule in violations for node in rule["nodes"]]
    return found


@pytest.fixture(scope="module")
def full_model(served_model, served_api):
    """It has something to show on each tab."""
    name = served_model(["hello there"])
    for key in ({"kind": "invitation"}, {"kind": "widget", "origins": ["https://example.com"]}):
        served_api("POST", f"/api/models/{name}/keys", key)
    return name


@pytest.mark.parametrize("path", VISITORS_PAGES)
def test_a_visitors_page(open_page, language, path):
    page = open_page(locale=language)
    page.allow_failed_requests()
    page.goto(path)
    assert findings(page) == []


@pytest.mark.parametrize("tab", TABS)
def test_a_tab_of_the_models_page(models, full_model, language, tab):
    assert models.request.post(f"/models/blocked?model={full_model}", form={"words": "darn"}).ok
    models.goto(f"/models?model={'default' if tab == 'imports' else full_model}&tab={tab}&lang={language}")
    assert findings(models) == []


def test_the_import_preview(models, language):
    models.goto(f"/models?model=default&lang={language}")
    choose_file(models, "replies.csv", b"role,text\nagent,Write to ann@example.com today.\n")
    models.locator("#where-0").select_option("role")
    expect(models.locator("#is-0")).to_be_visible()
    assert findings(models) == []


def test_the_signed_in_page(open_page, language):
    page = sign_in(open_page())
    page.goto(f"/login?lang={language}")
    assert findings(page) == []


def test_the_teach_page_with_a_lesson(open_page, served_model, language):
    page = open_page(locale=language)
    page.goto(f"/teach?model={served_model()}")
    page.locator("#lesson textarea").fill("hello there")
    page.locator("#lesson .primary").click()
    expect(page.locator("#own li")).to_have_count(1)
    assert findings(page) == []


def test_the_chat_with_a_message_suggestions_and_why(chat, language):
    chat.page.goto(f"{chat.page.url}&lang={language}")
    expect(chat.options.first).to_be_visible()
    chat.page.locator("#draft").focus()
    chat.type("hello")
    chat.press("Enter")
    expect(chat.bubbles).to_have_count(1)
    chat.type("zebras ")
    found = findings(chat.page)
    chat.page.locator("#why").click()
    expect(chat.page.locator(".why")).to_be_visible()
    assert found + findings(chat.page) == []
