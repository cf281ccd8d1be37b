import re

import pytest
from markupsafe import Markup

from core.ranking.wordlists import UNFIT


@pytest.fixture(autouse=True)
def _class_model(owner):
    owner.put("/api/models/class", json={"public": True, "teachable": True})


def teach(client, text, **form):
    return client.post("/teach?model=class", data={"text": text, **form}, headers={"HX-Request": "true"})


def words(reply):
    return Markup(reply.text).striptags()


def sentence_count(owner):
    return owner.get("/api/models/class").json["sentences"]


def test_each_line_shows_its_cut_and_the_counts_that_it_moved(visitor):
    teach(visitor, "我 爱 吃 苹果")
    shown = words(teach(visitor, "我 爱 吃 香蕉\r\n\r\n我 喜欢 吃 苹果\n"))
    assert "我 爱 吃 香蕉 我 · 爱 1 → 2 爱 · 吃 1 → 2 吃 · 香蕉 0 → 1" in shown
    assert "我 喜欢 吃 苹果 我 · 喜欢 0 → 1 喜欢 · 吃 0 → 1 吃 · 苹果 1 → 2" in shown


def test_a_long_lesson_shows_its_first_lines_with_the_counts_of_their_time(owner):
    shown = words(teach(owner, "go on\n" * 25))
    assert "go · on 0 → 1" in shown
    assert "go · on 19 → 20 These are the first 20." in shown


def test_a_secret_is_struck_out_and_no_pair_crosses_it(visitor):
    reply = teach(visitor, "call 13800001111 today")
    assert '<span class="token secret">13800001111</span>' in reply.text
    assert "→" not in reply.text


def test_a_repeated_submission_counts_once(visitor, owner):
    assert words(teach(visitor, "go on", once="a")) == words(teach(visitor, "go on", once="a"))
    assert sentence_count(owner) == 1


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [("\n \n", 400, "nothing to teach"), ("fine\n\n" + "x" * 1001, 413, "Line 3"), ("a\n" * 1001, 413, "1001 lines")],
    ids=["empty", "long line", "many lines"],
)
def test_a_bad_lesson_is_refused_whole(visitor, owner, text, status, cause):
    reply = teach(visitor, text)
    assert (reply.status_code, cause in reply.text, sentence_count(owner)) == (status, True, 0)


def test_only_its_author_sees_and_removes_a_sentence_even_once_the_model_is_closed(visitor, stranger, owner):
    remove = re.search(r'hx-post="([^"]*/remove\?model=class)', teach(visitor, "llamas hum").text)[1]
    assert "llamas" not in stranger.get("/teach?model=class").text
    assert stranger.post(remove).status_code == 404
    owner.patch("/api/models/class", json={"teachable": False})
    assert visitor.post(remove).status_code == 303
    assert sentence_count(owner) == 0


def test_ones_sentences_are_paged_newest_first(owner):
    teach(owner, "\n".join(f"line {number}" for number in range(1, 22)))
    assert "line 21 line 20" in words(owner.get("/teach?model=class&page=x"))
    assert "taught. line 1 Page 2 of 2" in words(owner.get("/teach?model=class&page=99"))


def test_the_page_says_whom_teaching_affects_and_offers_no_form_where_it_is_closed(visitor):
    assert "everyone’s suggestions in “class”" in visitor.get("/teach?model=class").text
    closed = visitor.get("/teach?model=textbook").text
    assert "Only the owner may teach “textbook”" in closed
    assert "<textarea" not in closed


def test_teaching_works_without_javascript(visitor):
    page = visitor.post("/teach?model=class", data={"text": "<i>llamas</i> hum"}).text
    assert "<html" in page
    assert "&lt;i&gt;llamas&lt;/i&gt; hum" in page


def test_a_refusal_and_its_cause_are_in_the_readers_language(visitor):
    visitor.get("/teach?lang=zh")
    assert "第 2 行：这段文字有 1001 个字符" in teach(visitor, "fine\n" + "x" * 1001).text


def test_a_visitor_is_told_which_sentences_are_offered_to_nobody(visitor, owner):
    rude = f"oh   {min(UNFIT)}"
    assert "to nobody" not in words(teach(visitor, "go on")) + words(teach(owner, rude))
    assert words(teach(visitor, rude)).count("offered to nobody") == 2  # In the lesson, and among one's sentences.
    assert "obscenity: 1 of these" in words(teach(visitor, "".join(f"go {number}\n" for number in range(25)) + rude))


def test_only_the_owner_is_shown_counts_that_the_guard_holds_back(visitor, owner):
    turns = [{"from": "me", "text": "ask Quillonby"}, {"from": "me", "text": "call Zanthorpe"}]
    owner.post("/api/models/class/conversations", json={"conversations": [turns]})
    assert "ask · Quillonby 0 → 1" in words(teach(visitor, "ask Quillonby"))
    assert "call · Zanthorpe 1 → 2" in words(teach(owner, "call Zanthorpe"))
