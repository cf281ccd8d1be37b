import pytest

from core.access.keys import clean_origin, make_key
from core.errors import Invalid
from tests.fixtures.web import cookie_of

TEAM = "/api/models/team"
SITE = "https://help.example.com"


@pytest.fixture(autouse=True)
def private_models(owner):
    for name in ("team", "other"):
        owner.put(f"/api/models/{name}")
    owner.post(f"{TEAM}/sentences", json={"sentences": ["zebras graze"]})


@pytest.fixture
def invitation(owner):
    return owner.post(f"{TEAM}/keys", json={"kind": "invitation", "label": "Support"}).json


@pytest.fixture
def key(owner):
    return owner.post(f"{TEAM}/keys", json={"kind": "widget", "origins": [f"{SITE}/inbox"]}).json


@pytest.fixture
def widget(app, key):
    client = app.test_client()
    client.environ_base.update(HTTP_ORIGIN=SITE, HTTP_SEC_FETCH_SITE="cross-site", HTTP_X_XIAWEN_KEY=key["key"])
    return client


def suggest(client, model=TEAM, **headers):
    return client.post(f"{model}/suggest", json={"text": "zebras "}, headers=headers)


def test_an_invitation_gives_a_visitors_rights_on_that_model_alone(visitor, owner, invitation):
    assert visitor.get(invitation["link"]).location == "/?model=team"
    assert "graze" in suggest(visitor).text
    assert suggest(visitor, "/api/models/other").status_code == 404
    assert visitor.get(f"{TEAM}/keys").status_code == 401
    assert visitor.post(f"{TEAM}/sentences", json={"sentences": ["hi"]}).status_code == 403
    owner.patch(TEAM, json={"teachable": True})
    assert visitor.post(f"{TEAM}/sentences", json={"sentences": ["hi"]}).status_code == 200


def test_a_second_invitation_keeps_the_first(visitor, owner, invitation):
    visitor.get(invitation["link"])
    visitor.get(owner.post("/api/models/other/keys", json={"kind": "invitation"}).json["link"])
    assert {"team", "other"} <= {model["name"] for model in visitor.get("/api/models").json["models"]}


def test_revoking_shuts_out_those_already_in(visitor, widget, owner, invitation, key):
    visitor.get(invitation["link"])
    for revoked in (invitation, key):
        assert owner.delete(f"{TEAM}/keys/{revoked['id']}").status_code == 200
    assert suggest(visitor).status_code == 404
    assert visitor.get(invitation["link"]).status_code == 404
    assert suggest(widget).status_code == 403


def test_keys_go_with_their_model(visitor, widget, owner, invitation, store):
    visitor.get(invitation["link"])
    owner.delete(TEAM)
    owner.put(TEAM)
    assert suggest(visitor).status_code == 404
    assert suggest(widget).status_code == 403
    assert not list(store.client.hscan_iter(store.keyspace.registry, match="key:*"))


def test_neither_kind_of_key_does_the_others_work(visitor, invitation, key):
    assert visitor.get(f"/invitation?key={key['key']}").status_code == 404
    visitor.set_cookie("xiawen_invitations", key["key"])
    assert suggest(visitor).status_code == 404
    assert suggest(visitor, **{"X-Xiawen-Key": invitation["key"]}).status_code == 403


def test_a_widget_gets_an_id_and_keeps_its_messages_by_it(widget):
    first = suggest(widget)
    assert "graze" in first.text
    assert first.headers["Access-Control-Allow-Origin"] == SITE
    assert first.headers["Access-Control-Expose-Headers"] == "X-Xiawen-Visitor"
    assert "Set-Cookie" not in first.headers
    known = {"X-Xiawen-Visitor": first.headers["X-Xiawen-Visitor"]}
    assert "X-Xiawen-Visitor" not in widget.post(f"{TEAM}/messages", json={"text": "hi"}, headers=known).headers
    assert len(widget.get(f"{TEAM}/messages", headers=known).json["messages"]) == 1
    forged = widget.get(f"{TEAM}/messages", headers={"X-Xiawen-Visitor": known["X-Xiawen-Visitor"][:33]})
    assert forged.json == {"messages": []}
    assert "X-Xiawen-Visitor" in forged.headers


def test_a_widget_key_gives_nothing_else(widget):
    assert widget.get(f"{TEAM}/bigrams?word=zebras").status_code == 403
    assert widget.post(f"{TEAM}/sentences", json={"sentences": ["hi"]}).status_code == 403
    assert suggest(widget, "/api/models/other").status_code == 404
    assert suggest(widget, "/api/models/default").status_code == 404


def test_a_widget_call_never_acts_on_the_browsers_cookies(widget, owner, visitor):
    visitor.post("/login", data={"token": owner.environ_base["HTTP_AUTHORIZATION"].split()[1]})
    widget.set_cookie("xiawen_owner", cookie_of(visitor, "xiawen_owner").value)
    assert widget.post(f"{TEAM}/messages", json={"text": "hi", "user": "ann"}).status_code == 403


@pytest.mark.parametrize("origin", ["https://help.example.com.evil.test", "http://help.example.com", "null"])
def test_a_site_that_is_not_listed_is_refused(widget, origin):
    reply = suggest(widget, Origin=origin)
    assert reply.status_code == 403
    assert "Access-Control-Allow-Origin" not in reply.headers


def test_a_widget_key_works_on_our_own_pages(stranger, key):
    assert suggest(stranger, Origin="http://localhost", **{"X-Xiawen-Key": key["key"]}).status_code == 200


def test_preflights_are_cached_and_tell_nothing_of_the_model(stranger):
    private, missing = (stranger.options(f"/api/models/{name}/suggest") for name in ("team", "nope"))
    assert dict(private.headers).keys() == dict(missing.headers).keys()
    assert int(private.headers["Access-Control-Max-Age"]) >= 7200
    assert "X-Xiawen-Key" in private.headers["Access-Control-Allow-Headers"]
    assert "Authorization" not in private.headers["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Origin" not in stranger.options(f"{TEAM}/sentences").headers


def test_a_retry_makes_one_key(store):
    model = store.models.get("team")
    assert make_key(store, model, "invitation", once="a") == make_key(store, model, "invitation", once="a")
    assert len(store.access_keys.of(model.id)) == 1


@pytest.mark.parametrize(
    ("address", "origin"),
    [
        (" HTTPS://Help.Example.com:443/a?b ", SITE),
        ("http://127.0.0.1:8080/", "http://127.0.0.1:8080"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://例子.test", "https://xn--fsqu00a.test"),
    ],
)
def test_an_address_becomes_the_origin_that_browsers_send(address, origin):
    assert clean_origin(address) == origin


@pytest.mark.parametrize("address", ["*", "null", "example.com", "https://*.example.com", "file:///a", "http://a:b"])
def test_what_is_not_one_site_is_refused(address):
    with pytest.raises(Invalid, match="not a site's address"):
        clean_origin(address)
