"""Input methods, driven through the browser's own composition machinery."""

from playwright.sync_api import expect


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
