"""A study page's answer is always to the question in its form, and that question is not lost."""

import re

import pytest
from playwright.sync_api import expect

from tests.fixtures.browser import hold, release

LONG_CHINESE = "我 爱 吃 苹果 " * 52
INSPECTOR = re.compile("/skipgrams$")


def posts_of(page):
    posts = []
    page.on("request", lambda request: posts.append(request) if request.method == "POST" else None)
    return posts


@pytest.mark.parametrize(
    ("path", "shown"), [("/skipgrams", "618"), ("/explore/pad", "52/52"), ("/explore/sentence", "苹果")]
)
def test_a_long_text_outlives_a_reload_a_change_of_language_and_sharing(open_page, path, shown):
    page, friend = open_page(), open_page()
    page.goto(path)
    page.locator("#query [name=text]").fill(LONG_CHINESE[:-1] + " & #+")
    expect(page).to_have_url(re.compile("#text="))
    page.locator("#query [name=text]").fill(LONG_CHINESE)
    expect(page).not_to_have_url(re.compile("%26"))
    friend.goto(page.url)
    page.reload()
    page.get_by_role("link", name="中文").click()
    for each in (page, friend):
        expect(each.locator("#answer")).to_contain_text(shown)
        expect(each.locator("#query [name=text]")).to_have_value(LONG_CHINESE)


def test_coverage_keeps_its_texts_with_their_result_and_out_of_the_address(page):
    page.goto("/skipgrams")
    page.get_by_role("link", name="Coverage").click()
    page.locator("[name=test]").fill("green tea")
    expect(page.locator("#answer")).to_contain_text("1 / 1")
    for move in (lambda: (page.go_back(), page.go_forward()), page.reload):
        move()
        expect(page.locator("#answer")).to_contain_text("1 / 1")
        expect(page.locator("[name=test]")).to_have_value("green tea")
    page.get_by_role("link", name="中文").click()
    expect(page.locator("#answer")).to_contain_text("1 / 1")
    assert "green" not in page.url


def test_a_long_training_text_is_measured_only_when_asked_and_changed(page):
    page.clock.install()
    page.goto("/skipgrams/coverage")
    posts = posts_of(page)
    page.locator("[name=training]").fill("green tea\n" * 300)
    for text in ("green", "green tea"):
        page.locator("[name=test]").fill(text)
        page.clock.run_for(1000)
    expect(page.get_by_text("Press Measure")).to_be_visible()
    expect(page.locator("#answer")).to_be_hidden()
    for _ in range(2):
        page.get_by_role("button", name="Measure").click()
        expect(page.locator("#answer")).to_contain_text("1 / 1")
    expect(page.locator("#answer")).to_be_visible()
    assert len(posts) == 1


def test_next_window_takes_the_settings_just_changed(page):
    page.clock.install()
    page.goto("/skipgrams")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    posts = posts_of(page)
    page.get_by_label("Keep n").fill("3")
    page.get_by_label("Pad left").check()
    page.get_by_role("button", name="Next window").click()
    expect(page.locator("#window-name")).to_have_text("Window 2 of 5")
    page.clock.run_for(1000)
    expect(page).to_have_url(re.compile("n=3&k=2&pad_left=1&window=2"))
    assert len(posts) == 1


def test_no_quick_step_is_lost(page):
    page.allow_failed_requests()
    page.goto("/skipgrams?text=a+b+c+d+e+f+g+h")
    held = hold(page, INSPECTOR)
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "ArrowRight"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Next window").dblclick()
    page.mouse.down()
    release(page, INSPECTOR, held)
    expect(page.locator("#window-name")).to_have_text("Window 5 of 7")
    page.mouse.up()
    expect(page.locator("#window-name")).to_have_text("Window 6 of 7")


def test_n_of_zero_is_explained_in_place_of_the_old_answer(page):
    page.allow_failed_requests()
    page.goto("/skipgrams")
    page.get_by_label("Keep n").fill("0")
    expect(page.locator("#query-problem")).to_contain_text("1 or more")
    expect(page.locator("#answer")).to_be_hidden()
    page.get_by_label("Keep n").fill("2")
    expect(page.locator(".total")).to_be_visible()


def test_another_model_opens_at_the_first_page_of_followers(page):
    page.goto("/explore?word=我")
    page.get_by_role("link", name="Later").click()
    expect(page).to_have_url(re.compile("page=2"))
    page.locator(".model-picker summary").click()
    page.get_by_role("link", name="textbook").click()
    expect(page.locator("#word-title")).to_have_text("After “我”")
    expect(page.locator("h1")).to_contain_text("textbook")


def test_signing_in_leads_back_to_the_question_just_typed(page):
    page.goto("/explore")
    page.get_by_role("searchbox").fill("you")
    expect(page.get_by_role("link", name="Sign in")).to_have_attribute(
        "href", re.compile("next=%2Fexplore%3Fword%3Dyou")
    )


def test_english_quotation_marks_are_narrow_even_in_a_chinese_face(page):
    page.goto("/explore")
    ems = page.locator("h1").evaluate("""(heading) => {
        const range = new Range(), at = heading.textContent.indexOf("“");
        range.setStart(heading.firstChild, at);
        range.setEnd(heading.firstChild, at + 1);
        return range.getBoundingClientRect().width / parseFloat(getComputedStyle(heading).fontSize);
    }""")
    assert ems < 0.7
