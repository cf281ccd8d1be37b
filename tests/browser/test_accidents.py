"""On the owner's pages, a second press or a late reply does nothing that was not meant."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.fixtures.browser import ANDROID, hold, release
from tests.fixtures.owner import choose_file, sign_in
from tests.fixtures.web import TOKEN, XIAWEN

TABLE = b"role,text\ncustomer,Where is it?\nagent,It is on its way.\n"
PREVIEW = "**/imports/preview"
SETTINGS = re.compile("/models/settings")


@pytest.fixture
def model(served_model):
    return served_model(["hello there"], public=False)


def click_twice(page, button, between):
    """A double click whose first half is answered before its second."""
    button.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        between()
    page.wait_for_load_state("networkidle")


def filter_table(page):
    choose_file(page, "replies.csv", TABLE)
    page.get_by_label("Keep only rows where").select_option("role")
    page.get_by_label("has the value").press_sequentially("agent")


def test_a_double_click_takes_one_word_off_the_list(models, model):
    models.goto(f"/models?model={model}&tab=words")
    models.get_by_label("Blocked words").fill("aaa, bbb")
    models.keyboard.press("Enter")
    words = models.locator("button.token")
    click_twice(models, words.first, lambda: expect(words).to_have_text(["bbb"]))
    models.reload()
    expect(words).to_have_text(["bbb"])


def test_a_double_click_or_a_held_key_makes_one_link(models, model, served_api):
    models.goto(f"/models?model={model}&tab=sharing")
    links = models.locator("pre")
    click_twice(models, models.get_by_role("button", name="Make a link"), lambda: expect(links).to_have_count(1))
    for _ in range(2):
        models.keyboard.down("Enter")
        expect(links).to_have_count(2)
    models.wait_for_load_state("networkidle")
    assert len(served_api("GET", f"/api/models/{model}/keys")["keys"]) == 2


def test_a_double_tap_is_one_press_on_a_phone_that_counts_no_taps(android_page):
    android_page.goto("/login")
    presses = android_page.evaluate("""() => {
        const button = document.querySelector("main button");
        let presses = 0;
        button.onclick = () => presses++;
        for (const clientX of [10, 12, 200]) {
            button.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch" }));
            button.dispatchEvent(new MouseEvent("click", { detail: 1, clientX }));
        }
        return presses;
    }""")
    assert presses == 2


def test_a_sign_in_link_is_sent_once_however_often_it_is_pressed(page, served):
    link = subprocess.run([*XIAWEN, "login"], env=served.env, capture_output=True, text=True, check=True).stdout
    page.goto(link.strip())
    with page.expect_navigation():
        sent = page.evaluate("""() => {
            const sent = [];
            addEventListener("submit", (event) => sent.push(!event.defaultPrevented));
            for (const _ of [1, 2]) document.querySelector("main button").click();
            return sent;
        }""")
    assert sent == [True, False]
    expect(page.get_by_role("link", name="Owner")).to_be_visible()


@pytest.mark.parametrize("path", ["/models?model={}&tab=sharing", "/explore?model={}&word=hello", "/teach?model={}"])
def test_signing_in_leads_to_the_private_page_that_was_asked_for(page, model, served, path):
    page.allow_failed_requests()
    page.goto(path.format(model))
    page.locator("main").get_by_role("link", name="Sign in").click()
    for token in ("wrong", TOKEN):
        page.get_by_label("The owner's token").fill(token)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page).to_have_url(served.url + path.format(model))


def test_a_destination_chosen_while_the_preview_refreshes_holds(models, model, served_api):
    choose_file(models, "replies.csv", TABLE)
    models.get_by_label("Teach it to").select_option("default")
    held = hold(models, PREVIEW)
    models.get_by_label("Keep only rows where").select_option("role")
    held(1)
    models.get_by_label("Teach it to").select_option(model)
    release(models, PREVIEW, held)
    expect(models.get_by_label("has the value")).to_be_visible()
    expect(models.get_by_label("Teach it to")).to_have_value(model)
    expect(models.locator(".destination .notice:visible")).to_contain_text(f"{model} is private")
    choose_file(models, "other.txt", b"other words")
    models.get_by_role("button", name="Teach this text").click()
    expect(models.locator("#model-size")).to_contain_text("2 sentences")
    expect(models.locator("#model-title")).to_have_text(model)


def test_a_filter_typed_while_the_preview_refreshes_holds(models):
    filter_table(models)
    held = hold(models, PREVIEW)
    models.keyboard.press("Enter")
    held(1)
    models.get_by_label("has the value").fill("customer")
    release(models, PREVIEW, held)
    expect(models.locator(".cuts > li")).to_have_text(["Where is it ?"])
    expect(models.get_by_label("has the value")).to_have_value("customer")


@pytest.mark.parametrize("reply_in_mid_press", [False, True])
def test_the_first_click_after_typing_a_filter_teaches_the_open_model(models, model, reply_in_mid_press):
    models.allow_failed_requests()
    models.goto(f"/models?model={model}")
    filter_table(models)
    held = hold(models, PREVIEW)
    models.get_by_role("button", name="Teach this text").hover()
    models.mouse.down()
    held(1)
    if reply_in_mid_press:
        release(models, PREVIEW, held)
        expect(models.locator("#upload.htmx-request")).to_have_count(0)
    models.mouse.up()
    expect(models.locator("#model-size")).to_contain_text("2 sentences")


def test_a_public_model_that_is_merely_open_is_not_taught_unasked(page, served_model):
    questions = []
    sign_in(page, answer=lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    page.goto(f"/models?model={served_model()}")
    choose_file(page, "private.txt", b"private words")
    page.get_by_role("button", name="Teach this text").click()
    page.reload()
    expect(page.locator("#model-size")).to_contain_text("0 sentences")
    assert len(questions) == 1
    assert "is public" in questions[0]


def test_saved_is_never_said_of_an_unsaved_change(models, model):
    models.goto(f"/models?model={model}&tab=settings")
    save, public = models.get_by_role("button", name="Save"), models.get_by_label("Anyone may use it")
    save.click()
    expect(models.get_by_text("Saved.")).to_be_visible()
    public.check()
    expect(models.get_by_text("Saved.")).to_have_count(0)
    held = hold(models, SETTINGS)
    save.click()
    held(1)
    public.uncheck()
    release(models, SETTINGS, held)
    expect(models.locator("#model header .badge")).to_have_text("Public")
    expect(public).not_to_be_checked()
    expect(models.get_by_text("Saved.")).to_have_count(0)


def test_a_reply_empties_the_field_that_was_sent_and_no_other(models, model):
    models.goto(f"/models?model={model}&tab=words")
    models.get_by_label("Custom words").fill("unsent")
    models.get_by_label("Blocked words").fill("sent")
    models.keyboard.press("Enter")
    expect(models.locator("button.token")).to_have_text(["sent"])
    expect(models.get_by_label("Blocked words")).to_have_value("")
    expect(models.get_by_label("Custom words")).to_have_value("unsent")


def test_all_copies_of_a_sentence_go_at_one_tap(open_page, served_model):
    page = sign_in(open_page(**ANDROID))
    page.goto(f"/models?tab=sentences&model={served_model(['buy now please', 'hello', *['buy now'] * 30])}")
    with page.expect_response(re.compile("/search")):
        page.get_by_label("Search the sentences").fill("buy")
    page.get_by_role("button", name="Remove all copies").first.tap()
    expect(page.locator("#found > li > span")).to_have_text(["Copies removed: 30", "buy now please"])
    expect(page.locator("#model-size")).to_contain_text("2 sentences")
