import html
import re
import shlex
from itertools import pairwise
from urllib.parse import quote


def test_the_document_has_every_api_route(app, stranger):
    document = stranger.get("/api/openapi.json").json
    described = {(path, method.upper()) for path, methods in document["paths"].items() for method in methods}
    routed = {
        (route.rule.replace("<", "{").replace(">", "}"), method)
        for route in app.url_map.iter_rules()
        for method in route.methods - {"HEAD", "OPTIONS"}
        if route.rule.startswith("/api/") or route.rule == "/healthz"
    }
    assert routed - described == {("/api/openapi.json", "GET")}


def test_the_documents_limits_are_those_that_are_enforced(stranger):
    schemas = stranger.get("/api/openapi.json").json["components"]["schemas"]
    most = schemas["SuggestRequest"]["properties"]["limit"]["maximum"]
    replies = [stranger.post("/api/models/default/suggest", json={"text": "", "limit": n}) for n in (most, most + 1)]
    assert [reply.status_code for reply in replies] == [200, 400]


def test_every_example_works(owner):
    for path, methods in owner.get("/api/openapi.json").json["paths"].items():
        for method, call in methods.items():
            body = call.get("requestBody", {}).get("content", {}).get("application/json", {}).get("example")
            query = {
                each["name"]: each["example"]
                for each in call["parameters"]
                if each["in"] == "query" and "example" in each
            }
            if body is not None or query:
                url = path.format(model="new" if method == "put" else "default")
                assert owner.open(url, method=method, json=body, query_string=query).status_code < 300, path


def test_the_examples_pasted_as_shown_leave_the_models_in_use_alone(store, owner, stranger):
    def state():
        return [(model, list(store.sentences.scan(model))) for model in store.models.all()]

    store.sentences.teach(store.models.create("support"), ["Thanks for waiting"], "owner")
    before = state()
    examples = re.findall(r"<pre><code>(curl .*?)</code>", stranger.get("/api").text, re.DOTALL)
    assert len(examples) > 15
    for example in examples:
        words = shlex.split(html.unescape(example))
        options = dict(pairwise(words))
        url, body = next(word for word in words if word.startswith("http")), options.get("--json")
        method = options.get("-X", "POST" if body else "GET")
        (owner if "-H" in options else stranger).open(url, method=method, data=body, content_type="application/json")
        assert state()[: len(before)] == before, example


def test_the_page_shows_each_call_and_loads_nothing_from_elsewhere(stranger):
    page = stranger.get("/api").text
    assert all(path in page for path in stranger.get("/api/openapi.json").json["paths"])
    assert "suggestions[].replaces" in page
    assert not re.search(r'(src|href)="(https?:)?//', page)


def test_the_documents_rule_for_model_names_is_the_one_enforced(owner):
    parameters = owner.get("/api/openapi.json").json["paths"]["/api/models/{model}"]["put"]["parameters"]
    schema = next(each["schema"] for each in parameters if each["name"] == "model")
    marks = [chr(code) for code in range(32, 127)]
    for name in ["客服", "a" * 64, "a" * 65, *(f"{mark}x" for mark in marks), *(f"yy{mark}" for mark in marks)]:
        fits = len(name) <= schema["maxLength"] and bool(re.search(schema["pattern"], name))
        assert (owner.put(f"/api/models/{quote(name, safe='')}", json={}).status_code == 201) == fits, name


def test_the_document_states_how_long_a_text_may_be(stranger):
    schemas = stranger.get("/api/openapi.json").json["components"]["schemas"]
    assert schemas["NewMessage"]["properties"]["text"]["maxLength"] == 1000
    assert schemas["NewSentences"]["properties"]["sentences"]["items"]["maxLength"] == 1000
    most = schemas["SkipgramQuery"]["properties"]["text"]["maxLength"]
    replies = [stranger.post("/api/skipgrams", json={"text": " " * length}) for length in (most, most + 1)]
    assert [reply.status_code for reply in replies] == [200, 413]
