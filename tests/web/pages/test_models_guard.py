"""Conversations and the guard, on the models page."""

import re

import pytest

from core.importing import jobs
from tests.web.pages.test_models import texts, upload

LOG = (
    "log.csv",
    b"ticket,sender,text\n1,Zed,Where is it?\n1,Ann,It is with Okonjo.\n2,Yan,Late?\n2,Bob,It comes today.\n",
)
LINES = ("a.txt", b"please greet Okonjo")


def follows_greet(store):
    return [word for word, _ in store.counts.followers(store.models.get("m"), "greet").words]


def import_url(store, action):
    return f"/models/imports/{store.imports.all(store.models.get('m'))[0].id}/{action}?model=m"


@pytest.mark.parametrize(
    ("fields", "warns"), [({}, True), ({"me-0": "Ann"}, False), ({"where-0": "sender", "is-0": "Ann"}, False)]
)
def test_the_preview_warns_when_everybody_would_be_learned(owner, fields, warns):
    assert ("customers’ too" in upload(owner, "/preview", LOG, **fields).text) == warns


def test_several_speakers_are_me(store, owner):
    me = {"me-0": ["sender=Ann", "bob", "Cy", ""]}
    page = upload(owner, "/preview", LOG, **me).text
    assert re.findall(r'name="me-0" value="([^"]+)" checked', page) == ["sender=Ann", "sender=Bob", "Cy"]
    for said in "Conversations: 2", "Turns of the other side: 2", "all of it is guarded", "ticket (detected)":
        assert said in page
    upload(owner, "", LOG, name="m", **me)
    assert texts(store, "m") == ["It is with Okonjo.", "It comes today."]


def test_a_conversation_column_that_is_not_plain_is_chosen(owner):
    file = ("a.csv", LOG[1].replace(b"ticket", b"matter"))
    assert "not told apart" in upload(owner, "/preview", file, **{"me-0": "Ann"}).text
    page = upload(owner, "/preview", file, **{"me-0": "Ann", "conversation-0": "matter"}).text
    assert "Conversations: 1" in page
    assert '<option value="matter" selected>' in page


def test_the_other_sides_column_stays_chosen(owner):
    file = ("a.csv", b"question,note,answer\nWhere is it now?,He is very cross.,It is on its way.\n")
    page = upload(owner, "/preview", file, **{"me-0": "answer", "column-0": "question"}).text
    assert "Column with the other side" in page
    assert '<option value="question" selected>' in page


def test_the_preview_marks_details_as_its_destination_would(store, owner):
    page = upload(owner, "/preview", LINES).text
    assert re.findall("<mark[^>]*>(.*?)</mark>", page) == ["Okonjo"]
    assert not re.search('name="approved" checked', page)
    store.models.update(store.models.create("m"), agreement=4, custom_words=("Okonjo",))
    page = upload(owner, "/preview", LINES, into="m").text
    assert "<mark" not in page
    assert "as far as 4 different conversations agree on it. A name, a number or an unknown word needs 5." in page


def test_an_import_is_approved_as_it_is_taught(store, owner):
    page = owner.get(upload(owner, "", LINES, name="m", approved="on").location).text
    assert follows_greet(store) == ["Okonjo"]
    assert ("offered as it is" in page, "/approve" in page) == (True, False)


def test_an_import_is_approved_later_and_only_by_the_owner(store, owner, visitor):
    page = owner.get(upload(owner, "", LINES, name="m").location).text
    assert "Guarded" in page
    assert re.search(r'/approve[^>]+hx-confirm="Offer all of “a.txt”', page)
    visitor.post(import_url(store, "approve"))
    assert follows_greet(store) == []
    assert "Approved" in owner.post(import_url(store, "approve"), follow_redirects=True).text
    assert follows_greet(store) == ["Okonjo"]


def test_an_approval_shows_while_it_runs_and_when_it_is_cut_short(store, owner):
    upload(owner, "", LINES, name="m")
    model = store.models.get("m")
    next(approving := jobs.approve(store, model, store.imports.all(model)[0].id))
    page = owner.get("/models?model=m&lang=zh").text
    assert ("批准中" in page, "state=approving" in page, "/approve" in page) == (True, True, False)
    approving.close()
    assert owner.get(import_url(store, "progress") + "&state=approving").headers["HX-Trigger"] == "importChanged"
    assert "Finish approving" in owner.get("/models?model=m&lang=en").text


def test_the_agreement_is_saved(store, owner):
    page = owner.post("/models/settings?model=textbook", data={"agreement": "10"}, follow_redirects=True).text
    assert store.models.get("textbook").agreement == 10
    assert "<option selected>10<" in page


@pytest.mark.parametrize("agreement", ["0", "1", "11", "", "many"])
def test_an_agreement_out_of_range_changes_nothing(store, owner, agreement):
    before = store.models.get("textbook")
    reply = owner.post("/models/settings?model=textbook&lang=zh", data={"agreement": agreement})
    assert (reply.status_code, "2 到 10" in reply.text, store.models.get("textbook")) == (400, True, before)
