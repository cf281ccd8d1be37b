"""The conversation, "Why?", and what a visitor can have forgotten."""

import re

import pytest
from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def send(chat, text):
    chat.box.fill(text)
    chat.press("Enter")
    expect(chat.bubbles.last).to_have_text(text)
    expect(chat.box).to_have_value("")


def echo_why(page):
    """The explanation belongs to the explorer. Here it only repeats the question."""

    def echo(route):
        form = route.request.post_data_json
        route.fulfill(body=" | ".join(form.get(name, "") for name in ("model", "text", "suggestion", "replaces")))

    page.route("**/explore/why", echo)
    page.route("**/why.css", lambda route: route.fulfill(body="", content_type="text/css"))


def test_an_example_fills_the_box_and_brings_suggestions(open_chat, page):
    chat = open_chat(page, "textbook")
    page.get_by_role("button", name="I like to eat").click()
    expect(chat.box).to_have_value("我喜欢吃")
    expect(chat.options.first).to_contain_text(re.compile("[苹香]"))


def test_a_message_lifts_suggestions_until_it_is_unlearned_and_stays_until_deleted(chat):
    send(chat, "ask Quillonby")
    chat.type("ask Quillo")
    name = chat.options.filter(has_text="Quillonby")
    expect(name.first).to_be_visible()
    button(chat.page, "Don’t learn").click()
    expect(name).to_have_count(0)
    chat.page.reload()
    expect(chat.page.get_by_text("Not learned")).to_be_visible()
    button(chat.page, "Delete").click()
    expect(chat.bubbles).to_have_count(0)
    expect(chat.box).to_be_focused()


def test_a_double_click_deletes_one_message(chat):
    for text in ("keep", "drop"):
        send(chat, text)
    place = button(chat.page, "Delete").last.bounding_box()
    chat.page.mouse.click(place["x"] + 9, place["y"] + 9)
    expect(chat.bubbles).to_have_text(["keep"])
    chat.page.mouse.down(click_count=2)
    chat.page.mouse.up(click_count=2)
    send(chat, "next")
    chat.page.reload()
    expect(chat.bubbles).to_have_text(["keep", "next"])


def test_teaching_a_message_asks_first_and_deleting_it_offers_to_take_that_back(
    open_chat, page, served_model, served_api
):
    def taught():
        return served_api("GET", f"/api/models/{model}")["sentences"]

    model = served_model(["some words"])
    send(open_chat(page, model), "<b>bold</b>\nllamas hum")
    questions = []
    page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    button(page, "Teach to everyone").click()
    assert (model in questions[0], "llamas hum" in questions[0], taught()) == (True, True, 1)
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Teach to everyone").click()
    expect(page.get_by_role("link", name="Taught to everyone")).to_be_visible()
    button(page, "Delete").click()
    expect(page.get_by_text("still taught to everyone")).to_be_visible()
    assert taught() == 2
    button(page, "Remove the sentence too").click()
    expect(page.get_by_text("The sentence is removed too")).to_be_visible()
    assert taught() == 1


def test_undo_brings_a_deleted_message_back_as_it_was(chat):
    page = chat.page
    page.get_by_role("checkbox").check()
    send(chat, 'two "private"\nlines')
    page.get_by_role("checkbox").uncheck()
    button(page, "Delete").click()
    button(page, "Undo").click()
    expect(page.get_by_text("Message deleted")).to_have_count(0)
    page.reload()
    assert chat.bubbles.all_inner_texts() == ['two "private"\nlines']
    expect(page.get_by_text("Not learned")).to_be_visible()


@pytest.mark.parametrize("action", ["Teach to everyone", "Don’t learn", "Delete"])
def test_a_tap_on_a_hidden_action_only_shows_it(open_chat, android_page, action):
    chat = open_chat(android_page)
    for text in ("older", "newer"):
        send(chat, text)
    actions = android_page.locator(".message-actions").first
    expect(actions).to_have_css("opacity", "0")
    android_page.evaluate("addEventListener('click', ({ target }) => (window.tapped = target.tagName), true)")
    place = button(actions, action).bounding_box()
    android_page.touchscreen.tap(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
    expect(actions).to_have_css("opacity", "1")
    assert android_page.evaluate("tapped") != "BUTTON"


def test_the_mouse_and_the_keyboard_show_an_older_messages_actions(chat):
    for text in ("older", "newer"):
        send(chat, text)
    actions = chat.page.locator(".message-actions").first
    chat.bubbles.first.hover()
    expect(actions).to_have_css("opacity", "1")
    chat.box.hover()
    expect(actions).to_have_css("opacity", "0")
    button(actions, "Delete").focus()
    expect(actions).to_have_css("opacity", "1")


def test_the_dont_learn_tick_comes_back_with_its_draft(chat):
    chat.page.get_by_role("checkbox").check()
    chat.box.fill("private")
    chat.page.reload()
    expect(chat.box).to_have_value("private")
    button(chat.page, "Send").click()
    expect(chat.page.get_by_text("Not learned")).to_be_visible()


def test_why_opens_by_mouse_and_by_keyboard_on_any_suggestion(chat, typing_model):
    echo_why(chat.page)
    page, answer = chat.page, chat.page.locator("#why-answer")
    chat.offer(("gallop", "ga", 0.5), ("gaze", "ga", 0.2), (" and", "", 0.1))
    chat.type("zebras ga")
    button(page, "Why?").click()
    expect(answer).to_have_text(f"{typing_model} | zebras ga | gallop | ga")
    chat.press("ArrowLeft")
    expect(answer).to_have_text(f"{typing_model} | zebras ga | and |")
    chat.press("Escape")
    expect(chat.box).to_be_focused()

    chat.press("ArrowDown", "ArrowDown", "Alt+Enter")
    expect(answer).to_contain_text("gaze")
    button(page, "Close").click()
    chat.options.first.click(button="right")
    expect(answer).to_contain_text("gallop")
    button(page, "Close").click()
    chat.type("l")
    expect(chat.box).to_have_value("zebras gal")


def test_why_opens_by_touch(open_chat, android_page):
    echo_why(android_page)
    chat = open_chat(android_page)
    chat.offer(("one", "", 0.5), ("two", "", 0.2))
    chat.type("a ")
    button(android_page, "Why?").tap()
    android_page.get_by_role("dialog").get_by_text("two").tap()
    expect(android_page.locator("#why-answer")).to_contain_text("| two |")


def test_a_hidden_suggestion_goes_and_can_be_brought_back_both_ways(chat):
    echo_why(chat.page)
    page = chat.page
    chat.type("zebras ")
    best = page.locator(f'[role=option][data-text="{chat.options.first.get_attribute("data-text")}"]')

    def hide():
        best.click(button="right")
        button(page, "Never suggest this to me").click()
        expect(page.get_by_role("status")).to_contain_text("will not be suggested")
        chat.settle()
        expect(best).to_have_count(0)

    hide()
    button(page, "Undo").click()
    expect(best).to_be_visible()
    hide()
    button(page, "Your data").click()
    button(page, "Suggest again").click()
    expect(page.get_by_text("Nothing is hidden")).to_be_visible()
    button(page, "Close").click()
    expect(page.get_by_role("status")).to_be_empty()
    expect(best).to_be_visible()


def test_forgetting_everything_asks_first_then_clears_messages_and_draft(chat):
    page = chat.page
    send(chat, "remember this")
    chat.type("and this")
    button(page, "Your data").click()
    page.get_by_text("Forget everything about me").click()
    button(page, "Erase it all").click()
    expect(page.get_by_role("status")).to_contain_text("has been forgotten")
    expect(chat.bubbles).to_have_count(0)
    page.reload()
    expect(chat.bubbles).to_have_count(0)
    expect(chat.box).to_have_value("")


def test_language_follows_the_browser_until_switched_and_links_keep_the_model(open_page):
    page = open_page(locale="zh-CN")
    page.goto("/")
    page.locator(".model-picker summary").click()
    page.get_by_role("link", name="textbook").click()
    expect(page).to_have_title("聊天 · 下文")
    page.get_by_role("link", name="English").click()
    page.get_by_role("link", name="Teach", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Teach “textbook” some sentences")


def test_a_second_row_of_suggestions_leaves_the_newest_message_in_view(chat):
    send(chat, "still in view")
    chat.offer(*((f"a phrase of several words {number}", "", 0.1) for number in range(4)))
    chat.type("x ")
    first, last = chat.options.first.bounding_box(), chat.options.last.bounding_box()
    message = chat.page.locator("#messages .message").bounding_box()
    assert message["y"] + message["height"] <= first["y"] < last["y"]


def test_a_second_row_of_suggestions_leaves_a_notice_in_view(chat):
    chat.page.allow_failed_requests()
    chat.offer(*((f"a phrase of several words {number}", "", 0.1) for number in range(4)))
    chat.box.fill("long " * 300)
    chat.press("Enter")
    notice = chat.page.get_by_role("alert")
    expect(notice).to_be_visible()
    chat.settle()
    first, last, notice = (each.bounding_box() for each in (chat.options.first, chat.options.last, notice))
    assert notice["y"] + notice["height"] <= first["y"] < last["y"]


@pytest.mark.parametrize("locale", ["zh-CN", "en"])
@pytest.mark.parametrize("path", ["/", "/?model=textbook", "/teach"])
def test_the_pages_fit_the_narrowest_phone(open_page, locale, path):
    page = open_page(locale=locale, viewport={"width": 320, "height": 568})
    page.goto(path)
    widths = "[...document.querySelectorAll('html, .conversation, .dock')].map((it) => it.scrollWidth - it.clientWidth)"
    assert set(page.evaluate(widths)) == {0}
