"""The models page on a real server, where long work runs in a process of its own."""

import io
import os
import re
import uuid
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

from tests.fixtures.owner import choose_file, sign_in
from tests.fixtures.web import TOKEN, serving

TABLE = "十月记录\n\n时间,角色,内容\n10:00,顾客,还没发货吗\n10:01,客服,我们今天发货\n".encode("gbk")
MANY = "".join(f"order {number} has shipped\n" for number in range(30_000))


def teach(page):
    name = f"test-{uuid.uuid4().hex[:8]}"
    page.locator("#new-name").fill(name)
    page.get_by_role("button", name="Teach this text").click()
    expect(page.locator("#model-title")).to_have_text(name)
    return name


def exported(page):
    page.locator("summary", has_text="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Sentences, as text").click()
    return Path(download.value.path()).read_text("utf-8")


def test_a_gbk_table_is_filtered_taught_exported_and_undone(models):
    choose_file(models, "记录.csv", TABLE)
    models.get_by_label("Keep only rows where").select_option("角色")
    models.get_by_label("has the value").fill("客服")
    models.keyboard.press("Enter")
    expect(models.locator(".cuts > li")).to_have_text(["我们 今天 发货"])
    teach(models)
    expect(models.locator(".imports .badge")).to_have_text("Taught")
    assert exported(models) == "我们今天发货\n"
    models.get_by_role("button", name="Undo").click()
    expect(models.locator("#model-size")).to_contain_text("0 sentences")


def test_a_workbook_asks_for_its_column_and_a_public_model_warns(models):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("Question", "Answer"), ("Where is it?", "On its way.")]:
        book.active.append(row)
    book.save(file)
    choose_file(models, "replies.xlsx", file.getvalue())
    expect(models.get_by_role("button", name="Teach this text")).to_be_disabled()
    models.get_by_label("Column with the text").select_option("Answer")
    expect(models.locator(".cuts > li")).to_have_text(["On its way ."])
    models.get_by_label("Teach it to").select_option("default")
    expect(models.locator(".destination .notice:visible")).to_have_text(re.compile("default is public"))


def test_a_refusal_from_the_other_process_is_shown_and_the_preview_kept(models):
    models.allow_failed_requests()
    choose_file(models, "a.txt", b"hello there")
    models.locator("#new-name").fill("textbook")
    models.get_by_role("button", name="Teach this text").click()
    expect(models.locator("#upload-problem")).to_contain_text("textbook exists already")
    expect(models.locator(".cuts > li")).to_have_count(1)


def test_a_file_saved_again_after_its_preview_is_asked_for_again(models, tmp_path):
    models.allow_failed_requests()
    (path := tmp_path / "a.txt").write_text("hello there")
    models.locator("#files").set_input_files(path)
    expect(models.locator(".cuts > li")).to_have_count(1)
    path.write_text("something else altogether")
    os.utime(path, (0, 2_000_000_000))
    models.get_by_role("button", name="Teach this text").click()
    expect(models.locator("#upload-problem")).to_contain_text("has changed")


def test_a_search_goes_on_by_itself_until_it_finds(models):
    models.goto("/models?tab=sentences")
    oldest = (
        Path(__file__).parents[2].joinpath("core/models/starter/en-everyday.txt").read_text("utf-8").splitlines()[0]
    )
    models.get_by_label("Search the sentences").fill(oldest)
    expect(models.locator("#sentence-1")).to_have_text(oldest)


def test_the_live_example_suggests_from_a_private_model(models, served_model):
    models.goto(f"/models?tab=sharing&model={served_model(['zebras gallop'] * 5, public=False)}")
    models.get_by_label("Live example").press_sequentially("zebras ")
    expect(models.get_by_role("option").first).to_contain_text("gallop")


def test_an_import_is_cancelled_resumed_killed_and_finished_by_another_server(page, real_redis_url):
    page.allow_failed_requests()
    settings = {"XIAWEN_TOKEN": TOKEN, "XIAWEN_REDIS_URL": real_redis_url, "XIAWEN_KEY_PREFIX": uuid.uuid4().hex}
    state = page.locator(".imports .badge")
    with serving(**settings) as first, serving(**settings) as second:
        choose_file(sign_in(page, first.url), "many.txt", MANY.encode())
        name = teach(page)
        page.get_by_role("button", name="Cancel the rest").click()
        expect(state).to_have_text("Cancelled")
        page.get_by_role("button", name="Resume").click()
        expect(state).to_have_text("Teaching")
        first.process.kill()
        page.goto(f"{second.url}/models?model={name}")
        expect(state).to_have_text("Interrupted")
        page.get_by_role("button", name="Resume").click()
        expect(state).to_have_text("Taught", timeout=120_000)
        assert exported(page) == MANY
        assert first.log.read_text() == second.log.read_text() == ""
