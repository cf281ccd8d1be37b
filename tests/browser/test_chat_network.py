"""The chat on a slow, lossy or dead connection."""

import pytest
from playwright.sync_api import expect

from tests.fixtures.browser import hold, lose_reply


def answer(route, text, replaces=""):
    option = f'<li id="o" role="option" data-text="{text}" data-replaces="{replaces}" data-probability="1">{text}</li>'
    route.fulfill(body=option, content_type="text/html")


def test_a_slow_old_reply_or_failure_never_replaces_a_newer_one(chat):
    chat.page.allow_failed_requests()
    wait_for = hold(chat.page, "**/chat/suggestions*")
    # Requests that leave together can arrive in any order, and a busy machine must not time them out.
    chat.page.locator("#requests").evaluate("requests => requests.removeAttribute('hx-request')")
    for count, letter in enumerate("abc", 1):
        chat.page.keyboard.type(letter)
        held = wait_for(count)
    oldest, older, newest = held
    answer(newest, "new")
    expect(chat.options).to_have_text(["new"])
    answer(oldest, "old")
    older.abort()
    chat.settle()
    expect(chat.options).to_have_text(["new"])
    expect(chat.page.get_by_role("alert")).to_have_count(0)


def test_before_the_next_reply_tab_takes_only_what_still_fits(chat):
    chat.offer(("gallop", "ga", 0.9))
    chat.type("ga")
    hold(chat.page, "**/chat/suggestions*")
    chat.page.keyboard.type("x")
    chat.page.keyboard.press("Tab")
    expect(chat.box).to_have_value("gax")
    chat.page.keyboard.press("Backspace")
    chat.page.keyboard.type("l")
    expect(chat.ghost).to_have_text("lop")
    chat.page.keyboard.press("Tab")
    chat.page.keyboard.press("Tab")
    expect(chat.box).to_have_value("gallop ")


def test_an_older_suggestion_keeps_the_case_of_what_was_typed_since(chat):
    chat.offer(("Gallop", "g", 0.9))
    chat.type("g")
    hold(chat.page, "**/chat/suggestions*")
    chat.page.keyboard.type("al")
    chat.page.keyboard.press("Tab")
    expect(chat.box).to_have_value("gallop ")


def test_a_highlight_outlasts_a_reply_so_that_enter_still_takes(chat):
    wait_for = hold(chat.page, "**/chat/suggestions*")
    chat.page.keyboard.type("a")
    chat.page.keyboard.press("ArrowDown")
    answer(wait_for(1)[0], "apple", "a")
    chat.settle()
    chat.page.keyboard.press("Enter")
    expect(chat.box).to_have_value("apple ")


def test_a_reply_that_lands_after_escape_stays_dismissed(chat):
    wait_for = hold(chat.page, "**/chat/suggestions*")
    chat.page.keyboard.type("a")
    chat.page.keyboard.press("Escape")
    answer(wait_for(1)[0], "late")
    chat.settle()
    expect(chat.options).to_have_count(0)


def test_offline_typing_goes_on_the_draft_is_kept_and_the_page_recovers(chat):
    page = chat.page
    page.allow_failed_requests()
    page.context.set_offline(True)
    chat.type("zebras ")
    chat.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(chat.box).to_have_value("zebras ")
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(chat.options.first).to_contain_text("gallop")
    page.reload()
    expect(chat.box).to_have_value("zebras ")
    expect(chat.options.first).to_contain_text("gallop")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_refusal_names_its_cause_and_keeps_the_text(chat):
    chat.page.allow_failed_requests()
    chat.box.fill("long " * 300)
    chat.press("Enter")
    expect(chat.page.get_by_role("alert")).to_contain_text("1499 characters")
    expect(chat.box).to_have_value("long " * 300)
    chat.box.fill("short")
    expect(chat.page.get_by_role("alert")).to_have_count(0)


def test_a_proxys_error_page_is_not_shown_as_ours(chat):
    chat.page.allow_failed_requests()
    chat.page.route("**/chat/suggestions*", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    chat.type("a")
    expect(chat.page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(chat.options).to_have_count(0)


def test_a_retry_after_a_lost_reply_counts_once_and_a_true_repeat_twice(chat):
    chat.page.allow_failed_requests()
    chat.page.route("**/chat/messages", lose_reply, times=1)
    chat.type("again")
    chat.press("Enter")
    expect(chat.page.get_by_role("alert")).to_be_visible()
    chat.page.get_by_role("button", name="Send").dblclick()
    expect(chat.bubbles).to_have_count(1)
    expect(chat.box).to_have_value("")
    chat.type("again")
    chat.press("Enter")
    expect(chat.bubbles).to_have_count(2)
    chat.page.reload()
    expect(chat.bubbles).to_have_text(["again", "again"])


def test_what_is_typed_while_a_message_travels_stays_in_the_box(chat):
    wait_for = hold(chat.page, "**/chat/messages")
    chat.type("first")
    chat.press("Enter")
    chat.type("second")
    wait_for(1)[0].continue_()
    expect(chat.bubbles).to_have_text(["first"])
    expect(chat.box).to_have_value("second")


@pytest.mark.parametrize("change", ["reload", "space", "tick"])
def test_a_retry_counts_once_whatever_came_between(chat, change):
    page = chat.page
    page.allow_failed_requests()
    page.route("**/chat/messages", lose_reply, times=1)
    chat.type("only once")
    chat.press("Enter")
    expect(chat.box).to_have_value("only once")
    {"reload": page.reload, "space": lambda: chat.type(" "), "tick": page.get_by_role("checkbox").check}[change]()
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#outbox li")).to_have_count(0)
    expect(chat.bubbles).to_have_text(["only once"])
    page.reload()
    expect(chat.bubbles).to_have_text(["only once"])
    expect(page.get_by_text("Not learned")).to_have_count(1 if change == "tick" else 0)


def test_messages_sent_behind_a_slow_one_follow_it_in_order(chat):
    wait_for = hold(chat.page, "**/chat/messages")
    for text in ("ok", "ok", "bye"):
        chat.type(text)
        chat.press("Enter")
    expect(chat.page.locator("#outbox .bubble")).to_have_text(["ok", "ok", "bye"])
    for count in (1, 2, 3):
        wait_for(count)[-1].continue_()
    expect(chat.bubbles).to_have_text(["ok", "ok", "bye"])


def test_a_message_that_fails_behind_new_typing_waits_and_outlasts_a_reload(chat):
    page = chat.page
    page.allow_failed_requests()
    wait_for = hold(page, "**/chat/messages")
    for text in ("first", "second"):
        chat.type(text)
        chat.press("Enter")
    chat.type("third")
    lose_reply(wait_for(1)[0])
    wait_for(2)[1].abort()
    expect(page.locator(".failed")).to_have_count(2)
    page.unroute("**/chat/messages")
    page.reload()
    page.get_by_role("button", name="Send again").first.click()
    expect(page.locator("#outbox .bubble")).to_have_text(["second"])
    expect(chat.bubbles).to_have_text(["first"])
    page.get_by_role("button", name="Edit").click()
    expect(chat.box).to_have_value("second\nthird")
