"""Messages and history that the caps push out."""

import pytest

from core.store import Store, messages
from core.store.embedded import config
from core.store.embedded.upkeep import Upkeep
from core.store.erasure import erasing, needs_purge
from tests.fixtures.servers import wait_until


@pytest.fixture
def store(site):
    """Once the round that follows a start has gone by."""
    store = Store.open(site.settings)
    wait_until(site.folder.last_length.exists)
    return store


def send(store, *texts):
    model = next(iter(store.models.all()), None) or store.models.create("m")
    for text in texts:
        store.messages.send(model, "ann", text)


def test_a_message_that_is_pushed_out_leaves_the_files_of_a_running_server(site, monkeypatch):
    monkeypatch.setattr(config, "PURGE_SECONDS", 0.2)
    store = Store.open(site.settings)
    send(store, "quillfeather", *["hello"] * (messages.MAX_MESSAGES - 1))
    assert site.files_holding("quillfeather")
    assert store.client.info()["aof_rewrites"] == 0
    send(store, "one too many")
    wait_until(lambda: not site.files_holding("quillfeather"))


def test_history_that_is_pushed_out_leaves_the_files_before_the_server_stops(site, store, monkeypatch):
    monkeypatch.setattr(messages, "MAX_HISTORY_BYTES", 100)
    send(store, "QUILLFEATHER", *["hello"] * 10)
    assert site.files_holding("quillfeather")  # Only the history is in lower case.
    store.client.close()
    site.wait_until_stopped()
    assert not site.files_holding("quillfeather")


@pytest.mark.parametrize(("bytes_a_round", "rewrites"), [(10**6, [1, 2, 3, 4, 5]), (1, [1, 1, 1, 2, 2])])
def test_overflow_rewrites_large_files_less_often_and_deletion_never_waits(
    site, store, monkeypatch, bytes_a_round, rewrites
):
    monkeypatch.setattr(messages, "MAX_MESSAGES", 1)
    monkeypatch.setattr(config, "OVERFLOW_BYTES_A_ROUND", bytes_a_round)
    monkeypatch.setattr(config, "MAX_OVERFLOW_ROUNDS", 3)
    upkeep = Upkeep(store.client, site.folder)
    for expected in rewrites:
        send(store, "one", "two")
        upkeep.run(stopping=False)
        assert store.client.info()["aof_rewrites"] == expected
    with erasing(store):
        pass
    upkeep.run(stopping=False)
    assert not needs_purge(store.client, ["xiawen"])
