"""Walks every route, present and future, looking for what its caller may not see or change."""

from types import SimpleNamespace

import pytest
from flask import request
from msgspec.structs import fields
from werkzeug.routing import IntegerConverter

from core.access.keys import make_key
from web.access import Right, current_store, requires, rule_of

# The walk sends only their beginnings, so none can come back as an echo.
PRIVATE_WORD = "zebrawood"
MESSAGE_WORD = "quillfeather"
PRIVATE, MISSING = "hushed", "absent"
TEXTS = ["ask", "ask ", "ask zebraw", "ask quillf"]
TEXT_FIELDS = ["text", "word", "q", "query", "sentence", "sentences", "before", "suggestion"]


@pytest.fixture
def world(app, store):
    """A private model, and somebody's messages in it and in a public one."""
    private, public = store.models.create(PRIVATE, teachable=True), store.models.get("default")
    (sentence,) = store.sentences.teach(private, [f"ask {PRIVATE_WORD}"], "owner")
    key = make_key(store, private, "invitation")
    victim = app.test_client()
    return SimpleNamespace(
        app=app, store=store, private=private, public=public, sentence=sentence, key=key, victim=victim
    )


def send_messages(world):
    world.victim.get(f"/invitation?key={world.key.secret}")
    call = {"json": {"text": f"ask {MESSAGE_WORD}"}}
    return {name: world.victim.post(f"/api/models/{name}/messages", **call).json["id"] for name in (PRIVATE, "default")}


def routes(app):
    for route in app.url_map.iter_rules():
        for method in sorted(route.methods - {"HEAD", "OPTIONS"}):
            yield route, method, app.view_functions[route.endpoint]


def call(client, route, method, view, model, item, text):
    parts = {name: 1 if isinstance(kind, IntegerConverter) else item for name, kind in route._converters.items()}
    path = route.build(parts | ({"model": model} if "model" in parts else {}))[1]
    values = dict.fromkeys(TEXT_FIELDS, text) | {"model": model, "id": item, "message": item, "n": "2", "k": "1"}
    if operation := getattr(view, "operation", None):
        values["sentences"] = [text]
        query, body = (
            {field.name: values[field.name] for field in fields(kind) if field.name in values} if kind else None
            for kind in (operation.query, operation.body)
        )
        options = {"query_string": query, "json": body}
    else:
        options = {"query_string": values, "data": None if method == "GET" else values}
    with client.open(path, method=method, **options) as reply:
        return reply.status_code, f"{reply.headers}\n{reply.get_data().decode(errors='replace')}".lower()


def snapshot(store):
    return {key: store.client.dump(key) for key in store.client.scan_iter()}


def restore(store, saved):
    store.client.flushall()
    for key, value in saved.items():
        store.client.restore(key, 0, value)


def guarded_state(world):
    store, victim = world.store, world.victim
    return (
        store.models.all(),
        list(store.sentences.scan(world.private)),
        store.access_keys.of(world.private.id),
        [victim.get(f"/api/models/{name}/messages").json for name in (PRIVATE, "default")],
    )


def faults(world, client, *, is_owner=False):
    messages = send_messages(world)
    client.get("/api/models")
    saved, before = snapshot(world.store), guarded_state(world)
    hidden = [MESSAGE_WORD] if is_owner else [MESSAGE_WORD, PRIVATE_WORD, world.key.secret]
    found = set()
    for route, method, view in routes(world.app):
        name, rule = f"{method} {route}", rule_of(view)
        if rule is None:
            found.add(f"{name} has no rule")
            continue
        for model in ("default", PRIVATE):
            items = [messages[model], world.sentence, world.key.id, messages[model]]
            for item, text in zip(items, TEXTS, strict=True):
                status, reply = call(client, route, method, view, model, item, text)
                found |= {f"{name} shows {word}" for word in hidden if word in reply}
                if status >= 500:
                    found.add(f"{name} fails")
                if not is_owner:
                    if model == "default" and PRIVATE in reply:
                        found.add(f"{name} names the private model")
                    if rule.right is Right.OWNER and status != 401:
                        found.add(f"{name} is open")
                    if model == PRIVATE and status != call(client, route, method, view, MISSING, item, text)[0]:
                        found.add(f"{name} tells private from missing")
                if method != "GET" and is_owner:
                    restore(world.store, saved)
        if not is_owner and guarded_state(world) != before:
            found.add(f"{name} changes what is not the caller's")
        restore(world.store, saved)
    return found


@pytest.mark.parametrize("who", ["stranger", "visitor", "owner"])
def test_no_route_gives_away_a_private_model_or_another_visitors_message(request, world, who):
    assert faults(world, request.getfixturevalue(who), is_owner=who == "owner") == set()


def test_the_walk_finds_routes_that_leak(world, stranger):
    app = world.app

    @app.get("/sentences")
    @requires(Right.PUBLIC)
    def sentences():
        store = current_store()
        return [sentence.text for sentence in store.sentences.scan(store.models.get(request.args["model"]))]

    @app.get("/messages")
    @requires(Right.READ)
    def messages():
        client = current_store().client
        return str([client.lrange(key, 0, -1) for key in client.keys("*:messages")])

    @app.get("/forgotten")
    def forgotten():
        return ""

    assert faults(world, stranger) >= {
        f"GET /sentences shows {PRIVATE_WORD}",
        "GET /sentences tells private from missing",
        f"GET /messages shows {MESSAGE_WORD}",
        "GET /forgotten has no rule",
    }


def test_a_view_without_a_rule_is_closed_even_to_the_owner(app, owner):
    app.get("/forgotten")(lambda: "open")
    assert owner.get("/forgotten").status_code == 403


def test_a_private_model_is_refused_in_the_words_for_a_missing_one(world, stranger):
    private, missing = (stranger.get(f"/api/models/{name}").text for name in (PRIVATE, MISSING))
    assert private.replace(PRIVATE, MISSING) == missing
