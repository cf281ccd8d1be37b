import uuid

import pytest

from core.access import limits
from core.access.limits import Allowance, Limits, Writer
from core.errors import RateLimited, Unavailable
from core.models.starter import starter_lines
from core.settings import Settings
from core.store import Store
from core.study.skipgrams.coverage import MAX_TEST_CHARS, MAX_TRAINING_CHARS

DEFAULT = "/api/models/default"


def send(client, text="hello", **headers):
    return client.post(f"{DEFAULT}/messages", json={"text": text}, headers=headers)


def teach(client, *sentences, **headers):
    return client.post(f"{DEFAULT}/sentences", json={"sentences": sentences}, headers=headers)


def count_after(client, word):
    return client.get(f"{DEFAULT}/bigrams", query_string={"word": word}).json["total"]


@pytest.fixture
def two_a_minute(monkeypatch):
    monkeypatch.setattr(limits, "WRITES_A_MINUTE", Allowance(2, 100))


@pytest.fixture
def two_writers(monkeypatch):
    monkeypatch.setattr(limits, "WRITERS_A_DAY", 2)


def test_the_rate_holds_across_workers_and_spares_others(two_a_minute, visitor, make_app, owner, stranger):
    assert [send(visitor).status_code for _ in range(2)] == [200, 200]
    visitor.application = make_app()
    refused = send(visitor)
    assert refused.status_code == 429
    assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert visitor.post(f"{DEFAULT}/suggest", json={"text": ""}).status_code == 200
    assert {send(client).status_code for client in (stranger, owner, owner, owner)} == {200}


def test_a_retry_is_neither_charged_nor_refused(two_a_minute, visitor):
    keys = ["a", "a", "a", "b", "a", "b", "c"]
    assert [send(visitor, **{"Idempotency-Key": key}).status_code for key in keys] == [200] * 6 + [429]


def test_refused_text_costs_nothing(two_a_minute, visitor):
    assert [send(visitor, text).status_code for text in ("", "", "", "hi")] == [400, 400, 400, 200]


def test_dropping_cookies_runs_out_and_leaves_known_visitors_alone(two_writers, visitor, stranger, store):
    assert [send(client).status_code for client in (visitor, stranger)] == [200, 200]
    stored = store.client.dbsize()
    assert {send(stranger).status_code for _ in range(5)} == {429}
    assert store.client.dbsize() == stored
    assert send(visitor).status_code == 200


def test_suggesting_stores_nothing(stranger, store):
    stranger.get("/healthz")
    stored = set(store.client.keys())
    assert stranger.post(f"{DEFAULT}/suggest", json={"text": "how are"}).status_code == 200
    assert set(store.client.keys()) == stored


def test_deleting_nothing_stores_nothing_more(stranger, store):
    sizes = set()
    for once in "abc":
        for path in ("/api/me", f"{DEFAULT}/messages/none"):
            stranger.delete(path, headers={"Idempotency-Key": once})
        sizes.add(store.client.dbsize())
    assert len(sizes) == 1


@pytest.mark.parametrize(
    ("proxies", "forwarded", "last"),
    [
        (0, "192.0.2.{}", 429),
        (1, "192.0.2.{}", 200),
        (1, "192.0.2.{}, 198.51.100.1", 429),
        (2, "192.0.2.{}, 198.51.100.1", 200),
        (1, "2001:db8::{}", 429),
        (1, "2001:db8:0:{}::1", 200),
    ],
)
def test_the_address_is_the_one_that_our_proxies_saw(two_writers, make_app, proxies, forwarded, last):
    client = make_app(trusted_proxies=proxies).test_client(use_cookies=False)
    statuses = [send(client, **{"X-Forwarded-For": forwarded.format(n)}).status_code for n in range(3)]
    assert statuses == [200, 200, last]


def test_a_repeated_sentence_counts_each_time_up_to_a_bound(visitor):
    forms = ["zebras graze", "Zebras graze!", "ｚｅｂｒａｓ  graze", "zebras graze..."]
    assert [teach(visitor, form).status_code for form in forms] == [200, 200, 200, 429]
    assert count_after(visitor, "zebras") == 3


@pytest.mark.parametrize(
    "sentence", ["zebras graze", "zebras graze {0}", "{0} zebras graze {0}", "zebras graze zebras graze {0}"]
)
def test_near_repeats_are_bounded_even_without_cookies(stranger, sentence):
    statuses = [teach(stranger, sentence.format(f"w{n}")).status_code for n in range(45)]
    assert statuses[-1] == 429
    assert 0 < count_after(stranger, "zebras") <= 2 * limits.SAME_PAIR


@pytest.mark.parametrize("batch", [["zebras graze"] * 4, ["zebras graze " * 70], [f"zebras w{n}" for n in range(99)]])
def test_repeats_within_one_request_are_refused_whole(visitor, batch):
    reply = teach(visitor, *batch)
    assert reply.status_code == 429
    assert "zebras" in reply.json["error"]
    assert count_after(visitor, "zebras") == 0


@pytest.mark.parametrize(("taught_before", "fitting"), [(0, 20), (8, 16)])
def test_a_refusal_for_repeats_says_how_many_sentences_would_do(visitor, taught_before, fitting):
    for n in range(taught_before):
        teach(visitor, f"Acme Cloud v{n}")
    batch = [f"Acme Cloud w{n}" for n in range(25)]
    assert f"the first {fitting} of these" in teach(visitor, *batch).json["error"]
    assert teach(visitor, *batch[: fitting + 1]).status_code == 429
    assert teach(visitor, *batch[:fitting]).status_code == 200


def test_the_number_that_would_do_is_that_of_the_tightest_limit(visitor):
    batch = [f"Acme Cloud w{n}" + " very good" * 3 for n in range(25)]
    error = teach(visitor, *batch).json["error"]
    assert "very good" in error
    assert "the first 6 of these" in error
    assert teach(visitor, *batch[:6]).status_code == 200


def test_an_invited_team_may_repeat_itself(visitor, owner):
    owner.patch(DEFAULT, json={"public": False})
    visitor.get(owner.post(f"{DEFAULT}/keys", json={"kind": "invitation"}).json["link"])
    assert teach(visitor, *["zebras graze"] * 50).status_code == 200


def test_a_page_of_ordinary_text_is_taught(visitor):
    assert teach(visitor, *starter_lines()[::100][:80]).status_code == 200


def test_a_full_quota_names_the_remedy_and_lets_a_retry_through(visitor, monkeypatch):
    monkeypatch.setattr(limits, "SENTENCES_KEPT", 1)
    assert [teach(visitor, "one", **{"Idempotency-Key": "a"}).status_code for _ in range(2)] == [200, 200]
    assert "Remove some" in teach(visitor, "two").json["error"]


def test_fifty_typists_at_one_address_can_send_a_days_text(real_store):
    """Five keys a second for eight hours, in lines of 60. Each request here stands for 800 of those."""
    model, meter = real_store.models.create("office"), Limits(real_store)
    for typist in range(50):
        for _ in range(3):
            meter.charge_messages(model, Writer(f"visitor:{typist}", "192.0.2.7"), ["a" * 60] * 800)
    assert limits.WRITES_A_MINUTE.address >= 50 * limits.WRITES_A_MINUTE.person


@pytest.mark.parametrize("in_cluster", [False, True])
def test_counters_expire_and_refuse_on_real_servers(request, in_cluster):
    url = request.getfixturevalue("cluster").url if in_cluster else request.getfixturevalue("real_redis_url")
    store = Store.open(Settings(redis_url=url, redis_cluster=in_cluster, key_prefix=uuid.uuid4().hex))
    model, meter, writer = store.models.create("open", public=True), Limits(store), Writer("visitor:a", "192.0.2.7")
    meter.charge_sentences(model, writer, ["zebras graze"] * 3, once="a")
    with pytest.raises(RateLimited, match="zebras graze"):
        meter.charge_sentences(model, writer, ["zebras graze"])
    assert {store.client.ttl(key) > 0 for key in store.client.scan_iter(store.keyspace.limits + "*")} == {True}
    store.client.close()


def test_visitors_store_nothing_once_redis_is_nearly_full(store, monkeypatch):
    model = store.models.create("open")
    monkeypatch.setattr(store.client, "info", lambda _: {"used_memory": 90, "maxmemory": 100})
    with pytest.raises(Unavailable, match="nearly out of memory"):
        Limits(store).charge_messages(model, Writer("visitor:a", "192.0.2.7"), ["hi"])


def test_an_address_may_measure_only_so_much_coverage_and_keeps_its_text(monkeypatch, stranger, owner):
    monkeypatch.setattr(limits, "MEASURED_CHARS_A_MINUTE", 5_000)
    form = {"training": "green tea\n" * 300, "test": "my own test text"}
    first, second = (stranger.post("/skipgrams/coverage", data=form) for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 429)
    assert "too fast" in second.text
    assert "my own test text" in second.text
    assert stranger.get("/skipgrams/coverage").status_code == 200
    assert owner.post("/skipgrams/coverage", data=form).status_code == 200


def test_a_pause_each_second_beside_the_longest_texts_is_within_the_rate_for_coverage(store):
    meter, writer = Limits(store), Writer("visitor:a", "192.0.2.7")
    for _ in range(60):
        meter.charge_measuring(writer, MAX_TRAINING_CHARS + MAX_TEST_CHARS)
    with pytest.raises(RateLimited):
        meter.charge_measuring(writer, limits.MEASURED_CHARS_A_MINUTE)
