import html
import io
import re

import pytest

from core.access.keys import make_key

TABLE = "时间,角色,内容\n10:00,顾客,还没发货吗\n10:01,客服,我们今天发货\n".encode("gbk")


def upload(client, path, *files, **fields):
    files = [(io.BytesIO(content), name) for name, content in files]
    return client.post(f"/models/imports{path}", data={"files": files, **fields})


def texts(store, name):
    return [sentence.text for sentence in store.sentences.scan(store.models.get(name))]


def test_a_visitor_sees_public_models_and_how_to_sign_in(store, visitor):
    store.models.create("hushed")
    page = visitor.get("/models").text
    assert ("textbook" in page, "xiawen login" in page, "hushed" in page, "<form" in page) == (True, True, False, False)


def test_the_page_stands_with_no_model_left(store, owner, visitor):
    for model in store.models.all():
        owner.post(f"/models/delete?model={model.name}", data={"name": model.name})
    assert "no model yet" in owner.get("/models").text
    assert "No model is public" in visitor.get("/models").text


def test_a_preview_shows_the_choices_made_and_stores_nothing(store, owner):
    before = set(store.client.keys())
    page = upload(owner, "/preview", ("十月 记录.csv", TABLE)).text
    assert "GBK/GB18030 (detected)" in page
    assert '<option value="内容" selected>' in page
    assert '<span class="token">发货</span>' in page
    assert 'name="name" value="十月-记录"' in page
    assert "default is public: everyone" in page
    assert set(store.client.keys()) == before


@pytest.mark.parametrize(
    ("content", "fields", "said"),
    [
        (b"question,answer\nWhere is it?,On its way.\n", {}, "看不出"),
        (TABLE, {"where-0": "角色", "is-0": "经理"}, "角色=客服"),
        (b"%PDF-1.7", {}, "是 PDF"),
    ],
)
def test_a_file_that_cannot_be_taught_is_explained_in_the_readers_language(owner, content, fields, said):
    page = upload(owner, "/preview?lang=zh", ("a.csv", content), **fields).text
    assert said in page
    assert 'id="teach" class="button primary" disabled' in page


def test_teaching_makes_a_private_model_of_the_rows_kept(store, owner):
    reply = upload(owner, "", ("a.csv", TABLE), name="客服", **{"where-0": "角色", "is-0": "客服"})
    assert texts(store, "客服") == ["我们今天发货"]
    assert not store.models.get("客服").public
    assert "1 left out by the filter" in owner.get(reply.location).text


def test_a_new_models_name_never_reaches_one_that_exists(store, owner):
    assert upload(owner, "", ("a.csv", TABLE), name="textbook").status_code == 409
    assert len(texts(store, "textbook")) == 6


def test_a_bad_file_makes_no_model(store, owner):
    assert upload(owner, "", ("a.csv", TABLE), ("b.txt", b""), name="new").status_code == 400
    assert [model.name for model in store.models.all()] == ["default", "textbook"]


def test_a_repeat_is_announced_and_counts_only_when_forced(store, owner):
    file = ("a.txt", b"hello there")
    upload(owner, "", file, name="m")
    assert "so it will be left out" in upload(owner, "/preview", file).text
    assert upload(owner, "", file, into="m").status_code == 409
    for _ in range(2):
        upload(owner, "", file, into="m", force="on", once="one click")
    assert texts(store, "m") == ["hello there"] * 2


def test_an_import_is_undone(store, owner):
    assert "Starter text" in owner.get("/models").text
    owner.post("/models/imports/starter/undo")
    assert texts(store, "default") == store.imports.all(store.models.get("default")) == []
    assert owner.get("/models/imports/starter/progress?state=undoing").headers["HX-Trigger"] == "importChanged"


def test_names_and_sentences_stay_text(owner):
    file = ("<b>{a}.txt", b"<script>alert(1)</script> {b}")
    pages = [upload(owner, "/preview", file).text, owner.get(upload(owner, "", file, name="m").location).text]
    pages.append(owner.post("/models/sentences/search?model=m", data={"query": "<script>"}).text)
    assert not [page for page in pages if "<b>{a}" in page or "<script>alert" in page]
    assert "&lt;script&gt;alert(1)" in pages[-1]


def test_a_sentence_is_found_and_removed(store, owner):
    found = owner.post("/models/sentences/search?model=textbook", data={"query": "草莓"}).text
    (url,) = re.findall(r'hx-post="([^"]+/remove\?[^"]+)"', html.unescape(found))
    assert "5 sentences" in owner.post(url).text
    assert "她喜欢吃草莓" not in texts(store, "textbook")


def test_a_blocked_word_is_not_suggested_until_it_is_unblocked(owner):
    def offered():
        return owner.post("/api/models/textbook/suggest", json={"text": "我喜欢吃"}).text

    owner.post("/models/blocked?model=textbook", data={"words": "苹果"})
    assert "苹果" not in offered()
    owner.post("/models/blocked?model=textbook", data={"remove": "苹果"})
    assert "苹果" in offered()


def test_a_custom_word_rebuilds_the_counts(store, owner):
    owner.post("/models/custom-words?model=textbook", data={"words": "吃苹果"})
    assert ("吃苹果", 2) in store.counts.followers(store.models.get("textbook"), "喜欢").words


def test_settings_are_saved(store, owner):
    owner.post("/models/settings?model=textbook", data={"teachable": "on"})
    model = store.models.get("textbook")
    assert (model.public, model.teachable) == (False, True)


def test_deleting_takes_the_models_name(store, owner):
    model = store.models.get("textbook")
    make_key(store, model, "invitation")
    assert owner.post("/models/delete?model=textbook", data={"name": "yes"}).status_code == 400
    assert owner.post("/models/delete?model=textbook", data={"name": "textbook"}).status_code == 303
    assert (len(store.models.all()), store.access_keys.of(model.id)) == (1, [])


def test_an_export_is_a_download_under_the_models_name(store, owner):
    store.sentences.teach(store.models.create("客服"), ["hello there"], "owner")
    sentences, bigrams = (owner.get(f"/models/{file}?model=客服") for file in ("sentences.txt", "bigrams.csv"))
    assert sentences.text == "hello there\n"
    assert sentences.headers["Content-Disposition"].endswith("UTF-8''%E5%AE%A2%E6%9C%8D-sentences.txt")
    assert bigrams.data == b"\xef\xbb\xbfword,next,count,probability\r\nhello,there,1,1.0\r\n"


def test_a_widget_key_comes_with_its_snippet_and_a_warning(store, owner):
    form = {"kind": "widget", "origins": "https://a.example, https://b.example/help"}
    page = html.unescape(owner.post("/models/keys", data=form, follow_redirects=True).text)
    (key,) = store.access_keys.of(store.models.get("default").id)
    assert key.origins == ("https://a.example", "https://b.example")
    assert (
        f'<script src="http://localhost/static/widget.js" data-model="default" data-key="{key.secret}" defer>' in page
    )
    assert "Whoever can load a page" in page


def test_an_invitation_opens_a_private_model_until_it_is_revoked(store, owner, visitor):
    model = store.models.create("team")
    page = owner.post("/models/keys?model=team", data={"kind": "invitation"}, follow_redirects=True).text
    visitor.get(re.search(r"http://localhost(/invitation\?key=\w+)", page)[1])
    assert visitor.get("/models?model=team").status_code == 200
    owner.post(f"/models/keys/{store.access_keys.of(model.id)[0].id}/revoke?model=team")
    assert visitor.get("/models?model=team").status_code == 404


def test_a_stale_page_changes_nothing_in_a_new_model_of_the_same_name(store, owner):
    old = store.models.create("team")
    store.sentences.teach(old, ["old words"], "owner")
    make_key(store, old, "invitation")
    tabs = "".join(
        owner.get(f"/models?model=team&tab={tab}").text for tab in ("sentences", "words", "sharing", "settings")
    )
    actions = set(re.findall(r'hx-post="([^"]+model=team[^"]*)"', html.unescape(tabs)))
    store.models.delete(old)
    new = store.models.create("team")
    store.sentences.teach(new, ["new words"], "owner")
    form = {"name": "team", "public": "on", "words": "new"}
    assert [owner.post(url, data=form).status_code for url in actions] == [409] * 9
    assert upload(owner, "", ("a.txt", b"hello"), into="team", model_id=old.id).status_code == 409
    assert (store.models.get("team"), texts(store, "team")) == (new, ["new words"])


@pytest.mark.parametrize(
    ("host", "is_local"),
    [("127.0.0.1:8000", True), ("localhost", True), ("[::1]:80", True), ("0.0.0.0", True), ("192.168.1.5", False)],
)
def test_sharing_says_when_others_cannot_reach_its_links(owner, host, is_local):
    page = owner.get("/models?tab=sharing", headers={"Host": host}).text
    assert ("nobody on another computer can reach" in page) == is_local
