import pytest
import redis

DEFAULT = "/api/models/default"
TEXTBOOK = "/api/models/textbook"


def suggested(client, text, model=DEFAULT, **more):
    reply = client.post(f"{model}/suggest", json={"text": text, **more})
    assert reply.status_code == 200, reply.text
    return [text.removesuffix(each["replaces"]) + each["text"] for each in reply.json["suggestions"]]


def texts(client, path, **query):
    return [each["text"] for each in client.get(path, query_string=query).json[path.rpartition("/")[2]]]


def test_health_is_ok_and_sets_no_cookie(stranger):
    reply = stranger.get("/healthz")
    assert (reply.status_code, reply.json) == (200, {"status": "ok"})
    assert "Set-Cookie" not in reply.headers


def test_bigrams_are_the_textbook_counts(stranger):
    found = stranger.get(f"{TEXTBOOK}/bigrams?word=吃").json
    assert found["total"] == 6
    assert {each["word"]: each["count"] for each in found["next"]} == {"苹果": 2, "香蕉": 2, "葡萄": 1, "草莓": 1}
    assert found["next"][0] == {"word": "苹果", "count": 2, "probability": pytest.approx(1 / 3)}
    assert stranger.get(f"{TEXTBOOK}/bigrams?word=吃&offset=1&limit=2").json["next"] == found["next"][1:3]
    assert stranger.get(f"{TEXTBOOK}/bigrams?word=苹果").json == {"total": 0, "kinds": 0, "next": []}


def test_suggestions_are_ranked_and_limited(stranger):
    assert set(suggested(stranger, "我喜欢吃", TEXTBOOK, limit=2)) == {"我喜欢吃苹果", "我喜欢吃香蕉"}


@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain", None])
def test_json_is_read_whatever_it_is_labelled(stranger, content_type):
    reply = stranger.post(f"{TEXTBOOK}/suggest", data='\ufeff{"text": "我"}'.encode(), content_type=content_type)
    assert reply.json["suggestions"]


def test_a_model_is_created_private_then_changed_then_deleted(owner, visitor):
    path = "/api/models/客服"
    assert owner.put(path, json={}).status_code == 201
    assert owner.put(path).status_code == 409
    assert visitor.get(path).status_code == 404
    assert owner.patch(path, json={"public": True}).json == {"name": "客服", "public": True, "teachable": False}
    assert owner.patch(path, json={"teachable": True}).json["public"]
    assert [model["name"] for model in visitor.get("/api/models").json["models"]] == ["default", "textbook", "客服"]
    assert owner.delete(path).status_code == 200
    assert owner.get(path).status_code == 404


def test_a_sentence_is_taught_listed_and_forgotten(visitor):
    first, second = visitor.post(f"{DEFAULT}/sentences", json={"sentences": ["zebras graze", "zebras run"]}).json["ids"]
    assert texts(visitor, f"{DEFAULT}/sentences") == ["zebras run", "zebras graze"]
    assert visitor.delete(f"{DEFAULT}/sentences/{first}").status_code == 200
    assert [each["word"] for each in visitor.get(f"{DEFAULT}/bigrams?word=zebras").json["next"]] == ["run"]
    assert visitor.get(f"{DEFAULT}/sentences").json == {"total": 1, "sentences": [{"id": second, "text": "zebras run"}]}


def test_only_its_author_and_the_owner_forget_a_sentence(visitor, stranger, owner):
    (taught,) = visitor.post(f"{DEFAULT}/sentences", json={"sentences": ["zebras graze"]}).json["ids"]
    assert stranger.delete(f"{DEFAULT}/sentences/{taught}").status_code == 404
    assert owner.delete(f"{DEFAULT}/sentences/{taught}").status_code == 200


def test_a_visitor_cannot_teach_a_closed_model_and_can_still_remove_their_own(visitor, owner):
    (taught,) = visitor.post(f"{DEFAULT}/sentences", json={"sentences": ["zebras graze"]}).json["ids"]
    owner.patch(DEFAULT, json={"teachable": False})
    assert visitor.post(f"{DEFAULT}/sentences", json={"sentences": ["zebras run"]}).status_code == 403
    assert visitor.delete(f"{DEFAULT}/sentences/{taught}").status_code == 200


@pytest.mark.parametrize("who", ["visitor", "owner"])
@pytest.mark.parametrize(
    ("bad", "status", "cause"), [(" ", 400, "empty"), ("好" * 1001, 413, "1001"), ("a\0", 400, "U+0000")]
)
def test_one_bad_sentence_refuses_its_batch(request, who, bad, status, cause):
    client = request.getfixturevalue(who)
    reply = client.post(f"{DEFAULT}/sentences", json={"sentences": ["fine", bad]})
    assert reply.status_code == status
    assert "Sentence 2" in reply.json["error"]
    assert cause in reply.json["error"]
    assert texts(client, f"{DEFAULT}/sentences") == []


def test_a_message_shapes_only_its_senders_suggestions_until_it_is_deleted(visitor, stranger):
    sent = visitor.post(f"{DEFAULT}/messages", json={"text": "Quillfeather"}).json["id"]
    assert "Quillfeather" in suggested(visitor, "Quillf")
    assert "Quillfeather" not in suggested(stranger, "Quillf")
    assert stranger.delete(f"{DEFAULT}/messages/{sent}").status_code == 404
    assert visitor.delete(f"{DEFAULT}/messages/{sent}").status_code == 200
    assert "Quillfeather" not in suggested(visitor, "Quillf")


def test_the_owner_acts_for_users_who_are_kept_apart(owner):
    owner.post(f"{DEFAULT}/messages", json={"text": "Quillfeather", "user": "ann"})
    assert "Quillfeather" in suggested(owner, "Quillf", user="ann")
    assert "Quillfeather" not in suggested(owner, "Quillf", user="bo") + suggested(owner, "Quillf")
    assert texts(owner, f"{DEFAULT}/messages", user="ann") == ["Quillfeather"]
    assert owner.delete("/api/me?user=ann").status_code == 200
    assert texts(owner, f"{DEFAULT}/messages", user="ann") == []


def test_a_visitor_may_not_name_a_user(visitor):
    assert visitor.post(f"{DEFAULT}/suggest", json={"text": "", "user": "ann"}).status_code == 403
    assert visitor.get(f"{DEFAULT}/messages?user=ann").status_code == 403
    assert visitor.delete("/api/me?user=ann").status_code == 403


def test_forgetting_a_visitor_removes_their_messages_and_sentences(visitor):
    visitor.post(f"{DEFAULT}/messages", json={"text": "hello"})
    visitor.post(f"{DEFAULT}/sentences", json={"sentences": ["zebras graze"]})
    assert visitor.delete("/api/me").status_code == 200
    assert texts(visitor, f"{DEFAULT}/messages") == texts(visitor, f"{DEFAULT}/sentences") == []


def test_an_owner_who_leaves_out_the_user_loses_nothing(owner):
    owner.post(f"{DEFAULT}/sentences", json={"sentences": ["zebras graze"]})
    assert owner.delete("/api/me").status_code == 403
    assert texts(owner, f"{DEFAULT}/sentences") == ["zebras graze"]


@pytest.mark.parametrize("who", ["stranger", "visitor", "owner"])
def test_a_retried_batch_counts_once(request, who):
    client = request.getfixturevalue(who)
    call = {"json": {"sentences": ["zebras graze"]}, "headers": {"Idempotency-Key": "1"}}
    assert client.post(f"{DEFAULT}/sentences", **call).json == client.post(f"{DEFAULT}/sentences", **call).json
    assert client.get(f"{DEFAULT}/bigrams?word=zebras").json["total"] == 1


@pytest.mark.parametrize(("once", "gets_cookie"), [("1", False), ("6f1c2a9e-77b0-4d0e-9a55-0c1de2f3a4b5", True)])
def test_a_request_that_others_could_repeat_gives_out_no_identity(stranger, once, gets_cookie):
    reply = stranger.post(f"{DEFAULT}/messages", json={"text": "hi"}, headers={"Idempotency-Key": once})
    assert ("Set-Cookie" in reply.headers) == gets_cookie


def test_a_retried_creation_or_deletion_succeeds_and_does_nothing_more(owner):
    path, create, delete = "/api/models/team", {"Idempotency-Key": "a"}, {"Idempotency-Key": "b"}
    assert [owner.put(path, headers=create).status_code for _ in range(2)] == [201, 201]
    owner.delete(path, headers=delete)
    owner.put(path)
    assert owner.delete(path, headers=delete).status_code == 200
    assert owner.get(path).status_code == 200


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "`text`"),
        (b'{"text": 5}', "$.text"),
        (b'{"text": "", "limt": 5}', "`limt`"),
        (b'{"text": "", "limit": 0}', "$.limit"),
        (b"text=hello", "JSON"),
        (b'{"text": "\\ud83d and"}', "surrogate"),
        (b'{"text": "cut \\ud83d"}', "surrogate"),
        ('{"text": "你好"}'.encode("gbk"), "UTF-8"),
        (b"[" * 100_000, "Expected `object`"),
        (b'{"text":' * 100_000, "$.text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_body_is_refused_by_its_cause(stranger, body, cause):
    reply = stranger.post(f"{DEFAULT}/suggest", data=body)
    assert reply.status_code == 400
    assert cause in reply.json["error"]


def test_an_overlong_idempotency_key_is_refused(visitor):
    assert visitor.delete("/api/me", headers={"Idempotency-Key": "a" * 256}).status_code == 400


def test_unknown_addresses_and_methods_get_json_errors(stranger):
    assert "nothing at this address" in stranger.get("/api/nope").json["error"]
    reply = stranger.get(f"{DEFAULT}/suggest")
    assert (reply.status_code, reply.headers["Allow"]) == (405, "OPTIONS, POST")


def test_one_round_trip_comes_before_the_ranking(owner, visitor, monkeypatch):
    commands, send = [], redis.connection.AbstractConnection.send_command
    monkeypatch.setattr("web.api.suggestions.suggest", lambda *_: [])
    monkeypatch.setattr(
        redis.connection.AbstractConnection,
        "send_command",
        lambda *call, **options: commands.append(call[1]) or send(*call, **options),
    )
    for client in (owner, visitor):
        assert suggested(client, "hello") == []
    assert commands == ["HMGET", "HMGET"]
