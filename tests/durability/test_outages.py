"""The app on a real Redis that fails, and mends."""

import signal
from contextlib import contextmanager

import pytest

from core.backup.saving import back_up
from core.importing import jobs
from core.settings import Settings
from core.store import Store
from tests.fixtures.servers import running_server, wait_until
from tests.fixtures.stored import faults, import_lines, texts


@pytest.fixture
def server():
    with running_server(appendonly="yes", appendfsync="always") as server:
        yield server


@pytest.fixture
def store(server):
    store = Store.open(Settings(redis_url=server.url + "?socket_timeout=1"))
    with store.client:
        yield store


@contextmanager
def down(server):
    server.kill()
    yield
    server.start()


@contextmanager
def slow(server):
    server.process.send_signal(signal.SIGSTOP)
    yield
    server.process.send_signal(signal.SIGCONT)


@contextmanager
def out_of_memory(server):
    server.client.config_set("maxmemory", 1)
    yield
    server.client.config_set("maxmemory", 0)


@contextmanager
def disk(server):
    """Redis answers a snapshot that it cannot write as it does a full disk."""
    server.client.config_set("save", "3600 1")
    (server.folder / "dump.rdb").mkdir()
    server.client.bgsave()
    wait_until(lambda: server.client.info()["rdb_last_bgsave_status"] == "err")
    yield
    (server.folder / "dump.rdb").rmdir()
    server.client.save()


@pytest.mark.parametrize("outage", [down, slow, out_of_memory, disk])
def test_a_write_in_an_outage_gets_a_503_that_names_it_and_its_retry_counts_once(server, store, owner, visitor, outage):
    def write():
        once = {"Idempotency-Key": "k"}
        return [
            owner.post("/api/models/default/sentences", json={"sentences": ["during"]}, headers=once),
            visitor.post("/api/models/default/messages", json={"text": "during"}, headers=once),
        ]

    owner.post("/api/models/default/sentences", json={"sentences": ["before"]})
    with outage(server):
        for reply in write():
            assert reply.status_code == 503
            assert outage.__name__.replace("_", " ") in reply.json["error"]
    assert [reply.status_code for reply in write() + write()] == [200] * 4
    model = store.models.get("default")
    assert texts(store, model)[-2:] == ["before", "during"]
    assert len(visitor.get("/api/models/default/messages").json["messages"]) == 1
    assert not faults(store, model)


def test_a_restart_between_requests_costs_none(server, owner):
    owner.post("/api/models/textbook/sentences", json={"sentences": ["我喜欢吃苹果"]})
    with down(server):
        assert owner.get("/healthz").status_code == 503
    with down(server):
        pass
    assert owner.get("/api/models/textbook/bigrams?word=吃").json["total"] == 7
    assert owner.post("/api/models/textbook/suggest", json={"text": "我喜欢吃"}).status_code == 200


@pytest.mark.parametrize("outage", [out_of_memory, disk])
def test_a_redis_that_takes_no_writes_still_suggests_and_can_be_backed_up(server, store, owner, outage, tmp_path):
    owner.get("/healthz")  # The first request makes the cookie secret.
    with outage(server):
        assert owner.post("/api/models/textbook/suggest", json={"text": "我喜欢吃"}).json["suggestions"]
        assert back_up(store, Settings(), tmp_path / "b").models == 2


def test_everything_can_be_erased_from_a_redis_that_is_out_of_memory(server, store, owner, visitor):
    model, api = store.models.get("default"), "/api/models/default"
    before, batch = texts(store, model), import_lines(store, model, ["imported"])
    ids = visitor.post(f"{api}/sentences", json={"sentences": ["one", "two"]}).json["ids"]
    sent = [visitor.post(f"{api}/messages", json={"text": text}).json["id"] for text in ("one", "two")]
    learned = store.messages.send(model, "ann", "three")
    for text in ("four", "five"):
        store.messages.hide(model, "ann", text)
    with out_of_memory(server):
        for path in (f"{api}/sentences/{ids[0]}", f"{api}/messages/{sent[0]}", "/api/me"):
            assert visitor.delete(path).status_code == 200
        store.messages.unlearn(model, "ann", learned.id)
        store.messages.unhide(model, "ann", "four")
        assert store.messages.personal(model, "ann") == (b"", b"five")
        list(jobs.undo(store, model, batch))
        assert texts(store, model) == before
        assert not faults(store, model)
        assert owner.patch(api, json={"public": False}).status_code == 200
        assert owner.delete(api).status_code == 200
        assert store.client.keys(f"*{model.id}*") == []
