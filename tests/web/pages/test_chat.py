import json
import re

import pytest

from core.ranking.wordlists import UNFIT

HTMX = {"HX-Request": "true"}


def post(client, path, **form):
    return client.post(path, data=form, headers=HTMX)


def send(client, text, **form):
    return re.search(r'id="message-(\w+)"', post(client, "/chat/messages", text=text, **form).text)[1]


def offered(client, text, **form):
    return re.findall(r'data-text="([^"]*)"', post(client, "/chat/suggestions", text=text, **form).text)


def test_the_fragment_offers_what_the_api_does(visitor):
    expected = visitor.post("/api/models/textbook/suggest", json={"text": "我喜欢吃"}).json["suggestions"]
    assert offered(visitor, "我喜欢吃", model="textbook") == [each["text"] for each in expected]
    assert len(expected) == 5


def test_a_message_is_kept_for_its_sender_alone(visitor, stranger):
    id = send(visitor, "ask Quillonby")
    assert "ask Quillonby" in visitor.get("/").text
    assert "Quillonby" in offered(visitor, "ask Quillo")
    assert "Quillonby" not in stranger.get("/").text
    assert "Quillonby" not in offered(stranger, "ask Quillo")
    for action in ("delete", "unlearn", "teach"):
        assert post(stranger, f"/chat/messages/{id}/{action}").status_code == 404


@pytest.mark.parametrize(("action", "stays"), [("delete", False), ("unlearn", True)])
def test_deleting_or_unlearning_a_message_undoes_what_it_taught(visitor, action, stays):
    post(visitor, f"/chat/messages/{send(visitor, 'ask Quillonby')}/{action}")
    assert "Quillonby" not in offered(visitor, "ask Quillo")
    assert ("Quillonby" in visitor.get("/").text) is stays


def test_a_message_can_be_sent_unlearned(visitor):
    send(visitor, "ask Quillonby", unlearned="on")
    assert "Quillonby" not in offered(visitor, "ask Quillo")
    assert "Not learned" in visitor.get("/").text


def test_a_repeated_send_counts_once(visitor):
    assert send(visitor, "hello", once="a") == send(visitor, "hello", once="a")
    assert visitor.get("/").text.count('id="message-') == 1


def test_a_message_taught_to_everyone_is_taught_once(visitor, stranger):
    id = send(visitor, "ask Quillonby")
    for once in "ab":
        assert "Taught to everyone" in post(visitor, f"/chat/messages/{id}/teach", once=once).text
    assert stranger.get("/api/models/default/bigrams?word=ask").json["total"] == 1
    assert "Teach to everyone" not in visitor.get("/").text


def test_teaching_is_neither_offered_nor_allowed_in_a_closed_model(visitor):
    id = send(visitor, "hello", model="textbook")
    assert "Teach to everyone" not in visitor.get("/?model=textbook").text
    assert post(visitor, f"/chat/messages/{id}/teach", model="textbook").status_code == 403


def test_markup_in_a_message_stays_text(visitor):
    send(visitor, '<script>alert("{a}")</script>')
    assert "&lt;script&gt;alert(&#34;{a}&#34;)" in visitor.get("/").text


@pytest.mark.parametrize(("text", "status", "cause"), [(" ", 400, "empty"), ("x" * 1001, 413, "1001 characters")])
def test_a_bad_message_is_refused_with_its_cause(visitor, text, status, cause):
    reply = post(visitor, "/chat/messages", text=text)
    assert (reply.status_code, cause in reply.text, "<html" in reply.text) == (status, True, False)


def test_sending_works_without_javascript(visitor):
    reply = visitor.post("/chat/messages", data={"text": "你好", "model": "textbook"}, follow_redirects=True)
    assert reply.request.args["model"] == "textbook"
    assert "你好</p>" in reply.text


def test_a_hidden_suggestion_is_listed_and_can_be_brought_back(visitor, stranger):
    post(visitor, "/chat/hide", model="textbook", suggestion="苹果")
    assert "苹果" not in offered(visitor, "我喜欢吃", model="textbook")
    assert "苹果" in offered(stranger, "我喜欢吃", model="textbook")
    assert "苹果" in visitor.get("/chat/personal?model=textbook").text
    post(visitor, "/chat/unhide", model="textbook", suggestion="苹果")
    assert "苹果" in offered(visitor, "我喜欢吃", model="textbook")


@pytest.mark.parametrize(("who", "sentences_left"), [("visitor", 0), ("owner", 1)])
def test_forgetting_erases_messages_and_a_visitors_sentences_but_not_the_owners(request, who, sentences_left):
    client = request.getfixturevalue(who)
    post(client, f"/chat/messages/{send(client, 'ask Quillonby')}/teach")
    post(client, "/chat/forget")
    assert 'id="message-' not in client.get("/").text
    assert client.get("/api/models/default/bigrams?word=ask").json["total"] == sentences_left


def test_another_model_takes_its_examples_from_its_own_text(owner):
    owner.put("/api/models/zoo", json={})
    assert "no sentences yet" in owner.get("/?model=zoo").text
    owner.post("/api/models/zoo/sentences", json={"sentences": 50 * ["Zebras gallop"]})
    assert 'data-example="Zebras' in owner.get("/?model=zoo").text


def test_a_private_model_is_in_the_owners_picker_alone(owner, visitor):
    owner.put("/api/models/payroll", json={})
    assert "payroll" in owner.get("/").text
    assert "payroll" not in visitor.get("/").text


def test_with_redis_down_the_page_and_its_fragments_name_the_cause(visitor, store):
    store.client.connection_pool.connection_kwargs["server"].connected = False
    for reply in (visitor.get("/"), post(visitor, "/chat/suggestions", text="a"), post(visitor, "/chat/messages")):
        assert (reply.status_code, "Redis" in reply.text) == (503, True)


def test_a_message_keeps_its_line_breaks_and_is_learned_and_taught_as_one_line(visitor):
    id = send(visitor, "\n ask \r\nQuillonby\n\n\n\nnow\n")
    assert [each["text"] for each in visitor.get("/api/models/default/messages").json["messages"]] == [
        "ask\nQuillonby\n\nnow"
    ]
    assert "Quillonby" in offered(visitor, "ask Quillo")
    assert "Taught to everyone" in post(visitor, f"/chat/messages/{id}/teach").text
    assert "ask Quillonby now" in visitor.get("/teach").text


def test_a_retry_of_a_message_deleted_meanwhile_stores_it(visitor):
    post(visitor, f"/chat/messages/{send(visitor, 'hello', once='a')}/delete")
    assert f"message-{send(visitor, 'hello', once='a')}" in visitor.get("/").text


def test_without_javascript_teaching_asks_first_and_deleting_offers_both_ways_back(visitor, stranger):
    path = f"/chat/messages/{send(visitor, 'ask Quillonby')}"
    assert "Teach this to everyone?" in visitor.post(f"{path}/teach").text.split('role="status"')[1]
    assert "Quillonby" not in visitor.get("/teach").text
    visitor.post(f"{path}/teach", data={"confirmed": ""})
    page = visitor.post(f"{path}/delete").text
    assert 'name="text" value="ask Quillonby"' in page
    remove = re.search(r'action="(/chat/sentences/[^"]+)"', page)[1]
    assert (stranger.post(remove).status_code, visitor.post(remove).status_code) == (404, 303)
    assert "Quillonby" not in visitor.get("/teach").text


def test_why_shows_the_conversations_part_only_with_a_context_and_never_what_others_said(owner, visitor):
    def why(text, **form):
        suggestion = offered(visitor, text, **form)[0]
        return post(visitor, "/explore/why", text=text, suggestion=suggestion, **form).text

    exchange = [{"from": "them", "text": "any saddles for zebras, perchance"}, {"from": "me", "text": "We sell those"}]
    owner.post("/api/models/default/conversations", json={"conversations": 2 * [exchange], "approved": True})
    context = json.dumps([{"from": "them", "text": "any saddles for zebras"}])
    whole, word, alone = why("", context=context), why("We ", context=context), why("We ")
    assert "2 said just this" in whole
    assert "perchance" not in whole + word
    for title in ("This conversation", "Replies to similar messages"):
        assert (title in word, title in alone) == (True, False)


@pytest.mark.parametrize("path", ["/chat/suggestions", "/explore/why"])
@pytest.mark.parametrize(
    "context", ["[", "{}", '[{"from": "you", "text": ""}]', '[{"from": "me", "text": "\\ud800"}]', "[" * 9999]
)
def test_a_context_that_cannot_be_read_is_refused(visitor, path, context):
    reply = post(visitor, path, context=context)
    assert (reply.status_code, "Start a new conversation" in reply.text) == (400, True)


@pytest.mark.parametrize(("who", "is_told"), [("visitor", True), ("owner", False)])
def test_a_visitor_is_told_that_a_taught_obscenity_is_offered_to_nobody(request, who, is_told):
    client = request.getfixturevalue(who)
    reply = post(client, f"/chat/messages/{send(client, f'oh {min(UNFIT)}')}/teach")
    for shown in (reply.text, client.get("/").text):
        assert ("offered to nobody" in shown, "Taught to everyone" in shown) == (is_told, not is_told)
