"""Keys, spacing, ghost text and undo in the chat's composer."""

import re

import pytest
from playwright.sync_api import expect

THREE = [("one", "", 0.1), ("two", "", 0.1), ("three", "", 0.1)]


def test_typing_brings_five_suggestions_with_bars_and_tab_takes_the_best(chat):
    chat.type("zebras ")
    expect(chat.options).to_have_count(5)
    expect(chat.options.locator("meter")).to_have_count(5)
    chat.press("Tab")
    expect(chat.box).to_have_value(re.compile("^zebras gallop.* $"))
    expect(chat.box).to_be_focused()


def test_arrows_highlight_and_enter_takes_without_sending(chat):
    chat.offer(*THREE)
    chat.type("a ")
    expect(chat.page.get_by_role("option", selected=True)).to_have_count(0)
    chat.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp")
    expect(chat.box).to_have_attribute("aria-activedescendant", "o1")
    chat.press("Enter")
    expect(chat.box).to_have_value("a two ")
    chat.press("ArrowUp", "Tab")
    expect(chat.box).to_have_value("a two three ")
    expect(chat.bubbles).to_have_count(0)


def test_a_click_takes_one_suggestion_even_when_doubled(chat):
    chat.offer(*THREE)
    chat.type("a ")
    chat.options.nth(1).dblclick()
    expect(chat.box).to_have_value("a two ")
    expect(chat.box).to_be_focused()


def test_space_digits_and_enter_keep_their_meaning(chat):
    chat.type("zebras 1 2")
    chat.press("Enter")
    expect(chat.bubbles).to_have_text(["zebras 1 2"])
    expect(chat.box).to_have_value("")


def test_tab_moves_focus_in_an_empty_box_and_after_escape(chat):
    chat.press("Tab")
    expect(chat.box).not_to_be_focused()
    chat.box.focus()
    chat.type("zebras ")
    chat.press("Escape")
    expect(chat.options).to_have_count(0)
    chat.press("Tab")
    expect(chat.box).not_to_be_focused()
    expect(chat.box).to_have_value("zebras ")
    chat.box.focus()
    chat.press("ArrowDown")
    expect(chat.options.first).to_be_visible()


def test_arrows_move_the_caret_while_it_has_a_line_to_go_to(chat):
    chat.type("first")
    chat.press("Shift+Enter")
    chat.type("zebra")
    chat.press("ArrowUp")
    assert chat.box.evaluate("box => box.selectionStart") <= len("first")


def test_the_added_space_gives_way_to_what_is_typed_next(chat):
    chat.offer(("hello", "he", 0.9))
    for typed, text in [(",", "hello,"), (" ", "hello "), ("x", "hello x"), ("好", "hello好"), ("。", "hello。")]:
        chat.box.fill("he")
        chat.settle()
        chat.press("Tab")
        expect(chat.box).to_have_value("hello ")
        chat.type(typed)
        expect(chat.box).to_have_value(text)


def test_a_space_that_the_typist_typed_stays(chat):
    chat.type("hello ,")
    expect(chat.box).to_have_value("hello ,")


def test_spacing_around_a_pick(page):
    page.goto("/teach")
    # The text with | for the caret and _ for a space that Xiawen added; the suggestion; what it replaces; the result.
    cases = [
        ("我喜欢吃|", "苹果", "", "我喜欢吃苹果|"),
        ("我用Py|", "Python", "Py", "我用Python_|"),
        ("我用Python_|", "写", "", "我用Python写|"),
        ("我用 Python |", "写", "", "我用 Python 写|"),
        ("hello_|", ",", "", "hello,_|"),
        ("hello |", "!", "", "hello!_|"),
        ("好的|", "，", "", "好的，|"),
        ("好的|", "谢谢!", "", "好的谢谢!|"),
        ("ok|", "❤️", "", "ok❤️|"),
        ("the caf|", "café", "caf", "the café_|"),
        ("I| to go", " want", "", "I want_|to go"),
        ("I |to go", "want", "", "I want_|to go"),
        ("thank|.", " you", "", "thank you|."),
        ("我用|写代码", "Python", "", "我用Python|写代码"),
        ("hel|lo world", "hello", "hel", "hello_|world"),
        ("tomorr|ow", "tomorrow.", "tomorr", "tomorrow._|"),
        ("tomorr|ow.", "tomorrow morning", "tomorr", "tomorrow morning|."),
        ("tomorr|ow at noon", "tomorrow at ten", "tomorr", "tomorrow at ten_|noon"),
        ("I w|a dog", "want", "w", "I want_|a dog"),
        ('say "he|"', "hello", "he", 'say "hello|"'),
        ("we|-known", "well", "we", "well|-known"),
        ("and_|", "/or", "", "and/or_|"),
        ("th|eory", "the", "th", "the_|eory"),
        ("我喜|欢吃", "喜欢", "喜", "我喜欢|吃"),
        ("我喜欢吃pg|", "苹果", "pg", "我喜欢吃苹果|"),
    ]
    results = page.evaluate(
        """async (cases) => {
            const { afterPick } = await import("/static/js/typing/spacing.js");
            return cases.map(([around, text, replaces]) => {
                const [before, after] = around.replace("_", " ").split("|");
                const result = afterPick({ before, after, spaced: around.includes("_") }, { text, replaces });
                return `${result.spaced ? result.before.replace(/ $/, "_") : result.before}|${result.after}`;
            });
        }""",
        cases,
    )
    assert results == [case[-1] for case in cases]


def test_a_pick_in_mid_text_reads_up_to_the_caret_and_keeps_the_rest(chat):
    chat.offer(("want", "wa", 0.9))
    chat.type("I wa to go")
    with chat.page.expect_request(lambda request: request.post_data_json.get("text") == "I wa"):
        chat.press(*6 * ["ArrowLeft"])
    chat.settle()
    expect(chat.ghost).to_have_text("")
    chat.press("Tab")
    expect(chat.box).to_have_value("I want to go")
    chat.type(", ")
    expect(chat.box).to_have_value("I want, to go")


def test_undo_takes_back_one_pick_and_no_typing(chat):
    chat.offer(("iPhone", "iph", 0.9))
    chat.type("my iph")
    chat.offer(("is", "", 0.9))
    chat.press("Tab", "Tab")
    chat.type("k")
    for text in ["my iPhone is ", "my iPhone ", "my iph"]:
        chat.press("Control+z")
        expect(chat.box).to_have_value(text)
    chat.type("o")
    expect(chat.box).to_have_value("my ipho")


def test_ghost_text_shows_a_likely_suggestion_that_extends_the_text(chat):
    for suggestion, ghost in [
        (("Gallop across", "gal", 0.8), "lop across"),
        (("gallop", "gal", 0.05), ""),
        (("glad", "gal", 0.8), ""),
    ]:
        chat.offer(suggestion)
        chat.box.fill("")
        chat.type("gal")
        expect(chat.ghost).to_have_text(ghost)


def test_a_likely_phrase_is_the_ghost_and_tab_takes_it(chat):
    chat.offer(
        ("gallop", "gal", 0.8),
        ("galaxies and galaxies", "gal", 0.7),
        ("gallop across", "gal", 0.6),
        ("gallop across the wide and windy plain", "gal", 0.19),
    )
    chat.type("gal")
    expect(chat.ghost).to_have_text("lop across")
    chat.press("Tab")
    expect(chat.box).to_have_value("gallop across ")


def test_ghost_text_starts_where_the_typed_text_ends(chat):
    chat.offer(("gallop", "gal", 0.8))
    chat.type("zebras gal")
    typed_ends = chat.box.evaluate(
        """box => {
            const style = getComputedStyle(box), pen = new OffscreenCanvas(1, 1).getContext("2d");
            pen.font = `${style.fontSize} ${style.fontFamily}`;
            return box.getBoundingClientRect().left + parseFloat(style.paddingLeft) + pen.measureText(box.value).width;
        }"""
    )
    assert abs(chat.ghost.evaluate("ghost => ghost.getBoundingClientRect().left") - typed_ends) < 1.5


def test_control_right_takes_one_word_of_the_ghost_at_the_end_of_the_line(chat):
    for typed, suggestion, text in [
        ("zebras gal", ("gallop across", "gal", 0.8), "zebras gallop "),
        ("I", (" don't know", "", 0.8), "I don't "),
        ("我", ("喜欢吃苹果", "", 0.8), "我喜欢"),
    ]:
        chat.offer(suggestion)
        chat.box.fill(typed)
        chat.settle()
        chat.press("Control+ArrowRight")
        expect(chat.box).to_have_value(text)
    chat.box.fill("two words")
    chat.press("Home", "Control+ArrowRight")
    expect(chat.box).to_have_value("two words")
    assert chat.box.evaluate("box => box.selectionStart") > 0


def test_a_tap_takes_a_suggestion_on_a_phone(open_chat, android_page):
    chat = open_chat(android_page)
    chat.type("熊猫爱吃")
    chat.options.first.tap()
    expect(chat.box).to_have_value(re.compile("^熊猫爱吃竹"))
    expect(chat.box).to_be_focused()
    assert android_page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("start", "typed", "text"),
    [
        ('"he', '"', '"hello"'),
        ("he", '"', 'hello "'),
        ("he", "/", "hello/"),
        ("he", "-", "hello-"),
        ("he", " -", "hello -"),
    ],
)
def test_the_added_space_goes_before_a_closing_quote_a_slash_and_a_hyphen(chat, start, typed, text):
    chat.offer(("hello", "he", 0.9))
    chat.type(start)
    chat.press("Tab")
    chat.type(typed)
    expect(chat.box).to_have_value(text)


def test_on_a_mac_option_right_takes_one_word(open_chat, open_page):
    chat = open_chat(open_page(user_agent="Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Chrome/130.0"))
    chat.offer(("gallop across", "gal", 0.8))
    chat.type("gal")
    chat.press("Control+ArrowRight")
    expect(chat.box).to_have_value("gal")
    chat.press("Alt+ArrowRight")
    expect(chat.box).to_have_value("gallop ")
    expect(chat.page.locator("#keys")).to_contain_text("⌥→")


def test_each_of_two_quick_taps_takes_a_suggestion(open_chat, android_page):
    chat = open_chat(android_page)
    chat.offer(*THREE)
    chat.type("a ")
    chat.options.first.tap()
    chat.settle()
    chat.options.first.dispatch_event("click", {"detail": 2})  # As a phone counts a tap soon after another.
    expect(chat.box).to_have_value("a one one ")


def test_the_box_is_a_plain_text_box_that_names_its_suggestions(chat):
    assert [chat.box.get_attribute(name) for name in ("role", "aria-expanded", "aria-controls")] == [
        None,
        None,
        "suggestions",
    ]
