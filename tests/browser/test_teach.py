from playwright.sync_api import expect

from tests.fixtures.browser import lose_reply


def test_teaching_shows_the_cut_counts_once_and_can_be_taken_back(page, served_model, served_api):
    model = served_model()
    page.goto(f"/teach?model={model}")
    page.get_by_role("textbox").fill("我爱吃苹果\n\n我爱吃香蕉")
    page.get_by_role("button", name="Teach these").dblclick()
    expect(page.get_by_role("heading", name="Taught 2 sentences")).to_be_visible()
    expect(page.locator(".lessons .tokens").first).to_contain_text("苹果")
    expect(page.get_by_role("textbox")).to_have_value("")
    expect(page.locator("#own li")).to_have_text(["我爱吃香蕉", "我爱吃苹果"])

    page.get_by_role("button", name="Remove").first.dblclick(delay=30)
    expect(page.locator("#own li")).to_have_text(["我爱吃苹果"])
    expect(page.get_by_role("heading", name="Taught 2 sentences")).to_have_count(0)
    assert served_api("GET", f"/api/models/{model}")["sentences"] == 1


def test_a_failed_lesson_stays_in_its_box(page, served_model):
    page.allow_failed_requests()
    page.goto(f"/teach?model={served_model()}")
    page.context.set_offline(True)
    page.get_by_role("textbox").fill("keep me")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_role("textbox")).to_have_value("keep me")


def test_a_lesson_outlasts_a_reload_until_it_is_taught_and_a_retry_counts_once(page, served_model):
    page.allow_failed_requests()
    page.goto(f"/teach?model={served_model()}")
    box, teach = page.get_by_role("textbox"), page.get_by_role("button", name="Teach these")
    page.route("**/teach?*", lose_reply, times=1)
    box.fill("keep me")
    teach.click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.reload()
    expect(box).to_have_value("keep me")
    box.fill("keep me \n")
    teach.click()
    expect(box).to_have_value("")
    page.reload()
    expect(page.locator("#own li")).to_have_text(["keep me"])
    expect(box).to_have_value("")
