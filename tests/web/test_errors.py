import pytest
import redis

from web.access import Right, current_model, requires


@pytest.fixture
def outage(app, store, monkeypatch):
    calls = []

    def fail(*command, **_):
        calls.append(command)
        raise redis.ConnectionError

    monkeypatch.setattr(store.client.connection_pool, "get_connection", fail)
    return calls


def test_an_outage_is_a_503_that_names_its_cause_and_passes(stranger, outage, monkeypatch):
    health = stranger.get("/healthz")
    assert (health.status_code, health.json["status"]) == (503, "unavailable")
    assert "Redis is down" in stranger.post("/api/models/default/suggest", json={"text": ""}).json["error"]
    monkeypatch.undo()
    assert stranger.get("/healthz").status_code == 200


def test_an_error_page_waits_for_redis_only_once(stranger, outage):
    page = stranger.post("/login", data={"token": "any"})
    assert (page.status_code, len(outage)) == (503, 1)
    assert "Redis is down" in page.text


def test_a_missing_page_is_still_a_404_in_an_outage(stranger, outage):
    assert stranger.get("/nope").status_code == 404


def test_htmx_gets_a_fragment_in_the_readers_language(stranger):
    reply = stranger.get("/nope", headers={"HX-Request": "true", "Accept-Language": "zh-CN"})
    assert "这个地址没有内容" in reply.text
    assert "<html" not in reply.text


def test_an_owners_page_asks_for_a_sign_in_that_leads_back(app, stranger):
    app.get("/back-office")(requires(Right.OWNER)(lambda: ""))
    reply = stranger.get("/back-office?model=a")
    assert reply.status_code == 401
    assert 'name="next" value="/back-office?model=a"' in reply.text


def test_a_models_name_stays_text_in_the_error_page(app, stranger):
    app.get("/look")(requires(Right.READ)(lambda: current_model().name))
    page = stranger.get("/look?model=<script>{a}").text
    assert "&lt;script&gt;{a}" in page
    assert "<script>{a}" not in page


def test_a_crash_is_logged_without_what_was_typed(app, stranger, caplog):
    @app.post("/api/crash/<part>")
    @requires(Right.PUBLIC)
    def crash(part):
        try:
            return {}[part]
        except KeyError as error:
            raise ValueError(part) from error

    app.testing = False
    typed = "quill" + "feather"
    reply = stranger.post(f"/api/crash/{typed}?text={typed}", json=typed)
    assert reply.status_code == 500
    assert "Xiawen failed" in reply.json["error"]
    assert all(clue in caplog.text for clue in ("/api/crash/<part>", "KeyError", "ValueError", "in crash"))
    assert typed not in caplog.text + reply.text


def test_the_front_door_leads_somewhere_without_the_default_model(store, visitor):
    store.models.update(store.models.get("default"), public=False)
    assert visitor.get("/").location == "/?model=textbook"
    assert visitor.get("/?model=default").status_code == 404
    store.models.delete(store.models.get("textbook"))
    assert visitor.get("/", follow_redirects=True).request.path == "/models"


def test_the_very_first_suggestion_needs_no_write(app, store, stranger):
    before = store.client.hgetall(store.keyspace.registry)
    assert stranger.post("/api/models/default/suggest", json={"text": "How "}).status_code == 200
    assert store.client.hgetall(store.keyspace.registry) == before
