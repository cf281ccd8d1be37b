"""Input methods, driven through the browser's own composition machinery."""

import pytest
from playwright.sync_api import expect

from tests.fixtures.browser import hold


class InputMethod:
    def __init__(self, page):
        self.session = page.context.new_cdp_session(page)
        self.asked = []
        page.on("request", self._note)

    def _note(self, request):
        if "/chat/suggestions" in request.url:
            self.asked.append(request.post_data_json.get("text", ""))

    def compose(self, *steps):
        for text in steps:
            caret = {"selectionStart": len(text), "selectionEnd": len(text)}
            self.session.send("Input.imeSetComposition", {"text": text, **caret})

    def commit(self, text):
        self.session.send("Input.insertText", {"text": text})

    def enter(self):
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
        self.session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **key})


def test_unfinished_pinyin_asks_nothing_and_the_word_asks_once(chat):
    ime = InputMethod(chat.page)
    ime.compose("x", "xi", "xiong", "xiong m", "xiong'mao")
    expect(chat.options).to_have_count(0)
    ime.commit("熊猫")
    expect(chat.options.first).to_contain_text("爱")
    assert ime.asked == ["熊猫"]


def test_the_enter_that_confirms_a_candidate_sends_nothing(chat):
    ime = InputMethod(chat.page)
    ime.compose("ni")
    ime.enter()
    ime.commit("你")
    ime.compose("hao")
    ime.commit("好")
    ime.enter()  # Safari's order: the composition has ended already.
    chat.type("吗")
    chat.press("Enter")
    expect(chat.bubbles).to_have_text(["你好吗"])


def test_chinese_from_an_input_method_takes_back_the_added_space(chat):
    chat.offer(("Python", "Py", 0.9))
    chat.type("我用Py")
    chat.press("Tab")
    ime = InputMethod(chat.page)
    ime.compose("x", "xie")
    ime.commit("写")
    expect(chat.box).to_have_value("我用Python写")


def test_android_composing_english_gets_suggestions_and_can_take_them(open_chat, android_page):
    chat = open_chat(android_page)
    chat.offer(("zebras", "zeb", 0.9))
    ime = InputMethod(android_page)
    ime.compose("z", "ze", "zeb")
    chat.settle()
    chat.options.first.tap()
    expect(chat.box).to_have_value("zebras ")
    ime.compose("g", "ga")
    expect(chat.box).to_have_value("zebras ga")
    chat.settle()
    assert {"zeb", "zebras ", "zebras ga"} <= set(ime.asked)


def test_android_composing_pinyin_after_chinese_asks_nothing(open_chat, android_page):
    chat = open_chat(android_page)
    chat.type("熊猫")
    ime = InputMethod(android_page)
    ime.compose("a", "ai", "ai chi")
    ime.commit("爱吃")
    expect(chat.options.first).to_contain_text("竹")
    assert ime.asked == ["熊猫爱吃"]


@pytest.mark.parametrize("start", ["熊猫、", "注意：", "熊猫 ", "3", "iPhone15", "😀", "ok❤️", "👍🏽"])
def test_android_pinyin_after_a_mark_a_digit_or_an_emoji_asks_nothing(open_chat, android_page, start):
    chat = open_chat(android_page)
    chat.box.fill(start)
    chat.settle()
    ime = InputMethod(android_page)
    ime.compose("g", "ge")
    ime.commit("个")
    expect(chat.options.first).to_be_visible()
    assert ime.asked == [f"{start}个"]


def test_a_late_reply_leaves_the_next_word_composing(chat):
    wait_for = hold(chat.page, "**/chat/messages")
    chat.type("你好")
    chat.press("Enter")
    ime = InputMethod(chat.page)
    ime.compose("w", "wo")
    wait_for(1)[0].continue_()
    expect(chat.bubbles).to_have_text(["你好"])
    ime.commit("我")
    expect(chat.box).to_have_value("我")


def test_a_late_reply_on_the_teach_page_waits_for_the_word(page, served_model):
    page.goto(f"/teach?model={served_model()}")
    wait_for = hold(page, "**/teach?*")
    page.get_by_role("textbox").fill("你好")
    page.keyboard.press("Control+Enter")
    ime = InputMethod(page)
    ime.compose("w", "wo")
    wait_for(1)[0].continue_()
    expect(page.locator("#own li")).to_have_text(["你好"])
    page.get_by_role("button", name="Teach these").click()
    ime.commit("我")
    expect(page.get_by_role("textbox")).to_have_value("我")
    expect(page.locator("#own li")).to_have_text(["你好"])


@pytest.mark.parametrize(("start", "composed", "word"), [("你好", "ma", "吗"), ("", "ni hao", "你好")])
def test_send_holds_raw_pinyin_back_and_says_why(open_chat, android_page, start, composed, word):
    chat, send = open_chat(android_page), android_page.get_by_role("button", name="Send")
    chat.type(start)
    ime = InputMethod(android_page)
    ime.compose(composed)
    send.tap()
    expect(android_page.get_by_role("alert")).to_contain_text("Finish the word")
    ime.commit(word)
    expect(android_page.get_by_role("alert")).to_have_count(0)
    send.tap()
    expect(chat.bubbles).to_have_text([start + word])


@pytest.mark.parametrize(("start", "composed"), [("see you ", "soon"), ("at 3", "pm")])
def test_send_takes_the_english_word_that_android_is_composing(open_chat, android_page, start, composed):
    chat = open_chat(android_page)
    chat.type(start)
    InputMethod(android_page).compose(composed)
    android_page.get_by_role("button", name="Send").tap()
    expect(chat.bubbles).to_have_text([start + composed])
    expect(chat.box).to_have_value("")
