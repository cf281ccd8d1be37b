from playwright.sync_api import expect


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
    assert served_api("GET", f"/api/models/{model}")["sentences"] == 1


def test_a_failed_lesson_stays_in_its_box(page, served_model):
    page.allow_failed_requests()
    page.goto(f"/teach?model={served_model()}")
    page.context.set_offline(True)
    page.get_by_role("textbox").fill("keep me")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_role("textbox")).to_have_value("keep me")
