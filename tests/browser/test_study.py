"""The inspector and the explorer in Chromium, with scripts and without."""

import re

import pytest
from playwright.sync_api import expect

LONG = " ".join(f"w{number}" for number in range(1000))


@pytest.fixture(params=[True, False], ids=["scripts", "no scripts"])
def any_page(request, open_page):
    return open_page(java_script_enabled=request.param)


def lit(page, state="kept"):
    return page.locator(f".sentence .{state} text:not(.index)")


def test_pointing_at_or_focusing_a_gram_lights_its_tokens(page):
    page.goto("/skipgrams")
    gram = page.locator("#gram-6")
    gram.hover()
    expect(lit(page)).to_have_text(["killed", "fighting"])
    expect(lit(page, "skipped")).to_have_text(["in", "ongoing"])
    expect(page.locator(".arcs")).to_have_attribute("d", gram.get_attribute("data-arcs"))
    page.locator("#gram-9").focus()
    expect(lit(page)).to_have_text(["ongoing", "fighting"])


def test_arrow_keys_step_through_the_windows(page):
    page.goto("/skipgrams")
    for key, number in [("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2)]:
        page.keyboard.press(key)
        expect(page.locator("#window-name")).to_have_text(f"Window {number} of 4")
    expect(lit(page)).to_have_text(["killed", "in"])
    expect(page.locator("#previous-window")).to_be_focused()


def test_typing_updates_the_answer_and_its_address_which_a_change_of_language_keeps(page):
    page.goto("/skipgrams")
    page.get_by_label("Text, in Chinese or English").fill("a b c")
    expect(page.locator(".total")).to_have_text("3 skip-grams")
    page.get_by_role("link", name="中文").click()
    expect(page.locator(".total")).to_have_text("3 个跳元")


def test_an_example_is_chosen_padded_and_stepped_through(any_page):
    any_page.goto("/skipgrams")
    any_page.get_by_role("link", name="叛乱分子在持续战斗中丧生").click()
    any_page.get_by_label("Pad left").check()
    any_page.get_by_role("button", name="Inspect").click()
    expect(any_page).to_have_url(re.compile("pad_left=1"))
    any_page.get_by_role("button", name="Next window").click()
    expect(lit(any_page)).to_have_text(["叛乱分子", "在"])
    any_page.locator("#gram-3").click()
    expect(lit(any_page)).to_have_text(["<s>", "持续"])


def test_a_long_text_is_paged_and_downloaded_and_never_sent_in_an_address(any_page):
    any_page.goto("/skipgrams?n=10&k=50")
    any_page.get_by_label("Text, in Chinese or English").fill(LONG)
    with any_page.expect_response("**/skipgrams"):
        any_page.get_by_role("button", name="Inspect").click()
    any_page.wait_for_load_state("networkidle")
    any_page.get_by_label("Go to number").fill("11887125012906")
    any_page.get_by_label("Go to number").press("Enter")
    expect(any_page.locator("#window-name")).to_have_text("Window 991 of 991")
    expect(lit(any_page).first).to_be_in_viewport()
    assert "w1" not in any_page.url.partition("#")[0]
    with any_page.expect_download() as download:
        any_page.get_by_role("button", name="Download CSV").click()
    assert download.value.suggested_filename == "skipgrams.csv"
    assert len(download.value.path().read_bytes().splitlines()) == 10_001


def test_the_graph_is_walked_from_word_to_word_and_back(any_page):
    any_page.goto("/explore?model=textbook&word=我")
    for word in ("喜欢", "吃"):
        any_page.locator(".graph a.near", has_text=word).click()
        expect(any_page.locator("#word-title")).to_have_text(f"After “{word}”")
    expect(any_page.locator(".trail .token")).to_have_text(["我", "喜欢", "吃"])
    expect(any_page.get_by_role("searchbox")).to_have_value("吃")
    any_page.go_back()
    expect(any_page.locator("#word-title")).to_have_text("After “喜欢”")


@pytest.mark.parametrize(
    ("path", "field", "typed", "button", "shown"),
    [
        ("/skipgrams/coverage", "test", "I like", "Measure", "1 / 1"),
        ("/explore", "word", "苹果", "Look up", "There is no data"),
        ("/explore/sentence", "text", "他不喜欢", "Score", "1 / 2"),
        ("/explore/generate", "start", "zebra", "Generate", "zebra"),
        ("/explore/pad", "text", "red fox\nred hen", "Count them", "50% 1/2"),
    ],
)
def test_each_form_is_answered(any_page, path, field, typed, button, shown):
    any_page.goto(f"{path}?model=textbook")
    any_page.locator(f"#query [name={field}]").fill(typed)
    any_page.get_by_role("button", name=button).click()
    expect(any_page.locator("#answer")).to_contain_text(shown)


def test_the_next_seed_is_shown_in_the_form(any_page):
    any_page.goto("/explore/generate?seed=41")
    any_page.get_by_role("button", name="Try the next seed").click()
    expect(any_page.get_by_label("Seed")).to_have_value("42")


def test_why_opens_from_the_chat(chat):
    chat.type("zebras ")
    chat.page.get_by_role("button", name="Why?").click()
    expect(chat.page.locator(".why")).to_contain_text("for “gallop” came from")


def test_no_view_is_wider_than_a_phone(android_page):
    for path in (
        "/skipgrams?n=3",
        "/skipgrams/coverage",
        "/explore?model=textbook",
        "/explore/sentence",
        "/explore/about",
    ):
        android_page.goto(path)
        assert android_page.evaluate("document.documentElement.scrollWidth") == 390, path
