"""Answering somebody on the chat page: their turns, whole replies, and one conversation after another."""

import json
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.browser.test_chat import button, send
from tests.fixtures.browser import QUESTION, REPLY, hold, lose_reply


@pytest.fixture
def chat(open_chat, page, replying_model):
    return open_chat(page, replying_model)


def hear(chat, text):
    chat.page.get_by_role("textbox", name="What they said").fill(text)
    chat.press("Enter")


def expect_turns(chat, *texts):
    expect(chat.page.locator(".current .bubble")).to_have_text(list(texts))


def context_sent(chat):
    with chat.page.expect_request("**/chat/suggestions*") as asked:
        chat.type("x")
    chat.box.fill("")
    turns = json.loads(parse_qs(asked.value.post_data).get("context", ["[]"])[0])
    return [(turn["from"], turn["text"]) for turn in turns]


def test_their_turn_brings_a_reply_that_tab_takes_and_that_can_be_copied(chat):
    page = chat.page
    hear(chat, QUESTION)
    expect(chat.box).to_be_focused()
    expect(chat.ghost).to_be_empty()
    chat.press("Tab", "Enter")
    expect(chat.bubbles).to_have_text([QUESTION, REPLY])
    theirs, mine = (each.bounding_box() for each in chat.bubbles.all())
    assert theirs["x"] < mine["x"]
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    chat.box.press("ControlOrMeta+v")
    expect(chat.box).to_have_value(REPLY)


def test_tab_leaves_the_box_once_the_replies_are_dismissed(chat):
    hear(chat, QUESTION)
    chat.press("Escape", "Tab")
    expect(button(chat.page, "Send")).to_be_focused()


def test_turns_keep_their_order_over_a_slow_link_and_a_reload_and_go_one_by_one(chat):
    page = chat.page
    hear(chat, "<b>one</b>")
    held = hold(page, "**/chat/messages")
    chat.box.fill("two")
    chat.press("Enter")
    hear(chat, "three")
    chat.box.fill("four")
    chat.press("Enter")
    hear(chat, "five")
    turns = ["<b>one</b>", "two", "three", "four", "five"]
    expect_turns(chat, *turns)
    assert context_sent(chat) == list(zip(["them", "me", "them", "me", "them"], turns, strict=True))
    for count in (1, 2):
        held(count)[-1].continue_()
    expect(chat.bubbles).to_have_text(turns)
    page.goto("/teach")
    page.go_back()
    page.reload()
    expect(chat.bubbles).to_have_text(turns)

    chat.bubbles.nth(2).hover()
    button(page, "Remove").nth(1).dblclick()
    chat.bubbles.nth(1).hover()
    button(page, "Delete").first.click()
    expect_turns(chat, "<b>one</b>", "four", "five")
    button(page, "Undo").click()
    expect_turns(chat, "<b>one</b>", "four", "five", "two")
    page.reload()
    assert context_sent(chat) == [("them", "<b>one</b>"), ("me", "four"), ("them", "five"), ("me", "two")]


def test_the_context_waits_for_their_first_turn_is_bounded_and_leaves_out_what_is_not_learned(chat):
    send(chat, "mine")
    assert context_sent(chat) == []
    chat.page.get_by_role("checkbox").check()
    send(chat, "private")
    hear(chat, "theirs")
    assert context_sent(chat) == [("me", "mine"), ("them", "theirs")]
    hear(chat, "😀" * 5000 + "!")
    assert context_sent(chat) == [("them", "😀" * 2099 + "!")]


def test_signs_that_mean_something_in_a_form_reach_the_server_as_text(chat):
    said = '1+1=2 & 100%41 \\x41 "好"\nzebras'
    hear(chat, said)
    assert context_sent(chat) == [("them", said)]
    chat.type("a&text=b + 5% zebras gal")
    expect(chat.options.filter(has_text="gallop").first).to_be_visible()


def test_their_words_go_only_into_the_body_of_a_request_for_suggestions(chat):
    requests = []
    chat.page.on("request", lambda request: requests.append((request.url, request.post_data or "")))
    hear(chat, "I am Quillonby")
    send(chat, "hello")
    chat.page.reload()
    assert {"/chat/suggestions" in url for url, body in requests if "Quillonby" in body} == {True}
    assert not [url for url, _ in requests if "Quillonby" in url]
    assert "Quillonby" not in chat.page.request.get(chat.page.url).text()


def test_a_new_conversation_is_empty_volunteers_no_earlier_name_and_keeps_earlier_messages_in_reach(chat):
    page, name = chat.page, chat.options.filter(has_text="Quillonby")
    hear(chat, "who is it for?")
    send(chat, "parcel for Quillonby")
    chat.type("parcel for ")
    expect(name.first).to_be_visible()
    button(page, "New conversation").click()
    expect_turns(chat)
    expect(chat.box).to_have_value("")
    page.reload()
    expect_turns(chat)
    chat.type("parcel for ")
    expect(name).to_have_count(0)

    earlier = page.locator("#earlier")
    page.get_by_text("Your earlier messages").click()
    earlier.locator(".bubble").hover()
    button(earlier, "Delete").click()
    button(earlier, "Undo").click()
    expect(earlier.locator(".bubble")).to_have_text(["parcel for Quillonby"])
    chat.box.fill("a parcel for ")
    chat.settle()
    expect(name).to_have_count(0)
    earlier.locator(".bubble").hover()
    button(earlier, "Don’t learn").click()
    expect(earlier.get_by_text("Not learned")).to_be_visible()
    expect_turns(chat)


def test_a_message_on_its_way_stays_with_its_own_conversation(chat):
    held = hold(chat.page, "**/chat/messages")
    chat.box.fill("for the first")
    chat.press("Enter")
    button(chat.page, "New conversation").click()
    hear(chat, "second")
    assert context_sent(chat) == [("them", "second")]
    held(1)[0].continue_()
    expect(chat.page.locator("#earlier .bubble")).to_have_text(["for the first"])
    expect_turns(chat, "second")


def test_a_message_whose_answer_was_lost_takes_its_place_when_sent_again(chat):
    page = chat.page
    page.allow_failed_requests()
    hear(chat, "one")
    page.route("**/chat/messages", lose_reply, times=1)
    chat.box.fill("two")
    chat.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    page.reload()
    button(page, "Send").click()
    expect(chat.bubbles).to_have_text(["one", "two"])
    expect(page.locator("#earlier .bubble")).to_have_count(0)


def test_forgetting_clears_their_turns_and_earlier_messages(chat):
    page = chat.page
    send(chat, "earlier")
    button(page, "New conversation").click()
    hear(chat, "I am Quillonby")
    page.get_by_role("textbox", name="What they said").fill("Quillonby again")
    button(page, "Your data").click()
    page.get_by_text("Forget everything about me").click()
    button(page, "Erase it all").click()
    expect(page.locator(".bubble")).to_have_count(0)
    assert "Quillonby" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_why_is_asked_with_the_conversation(chat):
    hear(chat, QUESTION)
    button(chat.page, "Why?").click()
    expect(chat.page.locator("#why-answer")).to_contain_text("This is a whole reply")


def test_each_example_is_added_once_and_gets_a_whole_reply(open_chat, page):
    chat = open_chat(page, "default")
    examples = page.locator("[data-incoming]").all()
    assert len(examples) == 4
    for example in examples:
        example.dblclick()
        expect_turns(chat, example.get_attribute("data-incoming"))
        expect(page.locator("[data-whole]").first).to_be_visible()
        button(page, "New conversation").click()


@pytest.mark.parametrize("height", [320, 568, 780])
def test_on_a_narrow_phone_a_reply_is_whole_and_leaves_their_turn_in_view(open_chat, open_page, replying_model, height):
    page = open_page(viewport={"width": 320, "height": height}, is_mobile=True, has_touch=True)
    chat = open_chat(page, replying_model)
    page.get_by_role("textbox", name="What they said").fill(QUESTION)
    button(page, "Add").tap()
    reply = chat.options.filter(has_text=REPLY)
    for part in (reply, chat.bubbles, button(page, "New conversation")):
        expect(part).to_be_in_viewport(ratio=0.99)
    reply.tap()
    expect(chat.box).to_have_value(f"{REPLY} ")


def test_without_javascript_all_messages_show_and_nothing_that_needs_it(open_page, replying_model):
    page = open_page(java_script_enabled=False)
    page.goto(f"/?model={replying_model}")
    page.get_by_role("textbox").fill("plain")
    button(page, "Send").click()
    expect(page.locator("#messages .bubble")).to_be_visible()
    expect(button(page, "Copy").or_(button(page, "New conversation"))).to_have_count(0)
