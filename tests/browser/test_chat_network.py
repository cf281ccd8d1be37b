"""The chat on a slow, lossy or dead connection."""

from playwright.sync_api import expect


def hold(page, url):
    """Keeps requests waiting, for the test to answer in its own order."""
    held = []

    def keep(route):
        held.append(route)
        page.evaluate("count => window.held = count", len(held))

    def wait_for(count):
        page.wait_for_function("count => window.held >= count", arg=count)
        return held

    page.route(url, keep)
    return wait_for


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


def test_a_proxys_error_page_is_not_shown_as_ours(chat):
    chat.page.allow_failed_requests()
    chat.page.route("**/chat/suggestions*", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    chat.type("a")
    expect(chat.page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(chat.options).to_have_count(0)


def test_a_retry_after_a_lost_reply_counts_once_and_a_true_repeat_twice(chat):
    def lose_reply(route):
        route.fetch()
        route.abort()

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
