import dataclasses
import os
import signal

import pytest
import redis

from core.store import erasure
from core.store.connection import connect
from core.store.database import Database
from core.store.embedded import config
from core.store.erasure import erasing, needs_purge, purge
from tests.fixtures.servers import running_server, wait_until

SECRET = "我的秘密"


def mark_erased(client, prefix):
    with erasing(Database(client, prefix)):
        pass


def store_and_erase(site, client, prefix="xiawen"):
    client.hset("lines", mapping={"1": SECRET, "2": "你好"})
    assert site.files_holding(SECRET)
    with erasing(Database(client, prefix)):
        client.hdel("lines", "1")


def test_erased_text_leaves_the_files_of_a_running_server_under_any_prefix(site, monkeypatch):
    monkeypatch.setattr(config, "PURGE_SECONDS", 0.3)
    first = connect(site.settings)
    second = connect(dataclasses.replace(site.settings, key_prefix="Other/app"))
    for client, prefix in ((first, "xiawen"), (second, "Other/app")):
        store_and_erase(site, client, prefix)
        wait_until(lambda: not site.files_holding(SECRET) and first.keys() == [b"lines"])
    assert site.files_holding("你好")


def test_erased_text_leaves_the_files_before_the_server_stops(site):
    with connect(site.settings) as client:
        # Let the look that follows a start go by, and put the text in the base file as well.
        client.hset("lines", "1", SECRET)
        mark_erased(client, "xiawen")
        wait_until(lambda: client.keys() == [b"lines"])
        store_and_erase(site, client)
    site.wait_until_stopped()
    assert site.files_holding(SECRET) == []
    assert connect(site.settings).hgetall("lines") == {b"2": "你好".encode()}


def test_after_a_crash_the_next_start_purges_and_removes_half_written_copies(site, monkeypatch):
    monkeypatch.setattr(config, "PURGE_SECONDS", 3600)
    client = connect(site.settings)
    mark_erased(client, "xiawen")
    wait_until(lambda: not client.keys())
    store_and_erase(site, client)
    os.kill(client.info()["process_id"], signal.SIGKILL)
    site.wait_until_stopped()
    (site.folder.path / "temp-rewriteaof-bg-1.aof").write_text(SECRET)
    assert len(site.files_holding(SECRET)) == 2
    assert client.hlen("lines") == 1
    wait_until(lambda: not site.files_holding(SECRET))


def test_a_command_that_erased_nothing_causes_no_rewrite(site):
    site.run("client.set('a', 1)")
    site.wait_until_stopped()
    assert [file.name for file in site.folder.path.glob("*/*.base.*")] == ["appendonly.aof.1.base.rdb"]


def test_a_mark_left_during_a_rewrite_awaits_the_next(monkeypatch):
    with running_server(appendonly="yes") as server:
        client, rewrite = server.client, server.client.bgrewriteaof
        mark_erased(client, "xiawen")
        with monkeypatch.context() as patch:
            patch.setattr(client, "bgrewriteaof", lambda: (rewrite(), mark_erased(client, "xiawen")))
            purge(client, ["xiawen"])
        assert needs_purge(client, ["xiawen"])
        purge(client, ["xiawen"])
        assert not needs_purge(client, ["xiawen"])


def test_an_erasure_that_pauses_past_its_lease_is_purged_as_far_as_it_has_come(site, monkeypatch):
    monkeypatch.setattr(config, "PURGE_SECONDS", 0.2)
    monkeypatch.setattr(erasure, "LEASE_SECONDS", 0.3)
    client = connect(site.settings)
    client.hset("lines", "1", SECRET)
    with erasing(Database(client, "xiawen")):
        wait_until(lambda: client.info()["aof_rewrites"] >= 3)
        assert site.files_holding(SECRET)
        client.hdel("lines", "1")
        wait_until(lambda: not site.files_holding(SECRET))


def test_text_erased_after_a_purge_by_a_process_that_then_dies_is_purged_too(site, monkeypatch):
    monkeypatch.setattr(config, "PURGE_SECONDS", 0.2)
    client = connect(site.settings)
    client.hset("lines", "1", SECRET)
    site.start("""
import time
from core.store import erasure
erasure.LEASE_SECONDS = 1
with erasure.erasing(Database(client, "xiawen")):
    while client.info()["aof_rewrites"] < 2:
        time.sleep(0.02)
    client.hdel("lines", "1")
    os._exit(0)
""").wait()
    wait_until(lambda: not client.keys() and not site.files_holding(SECRET))


def test_a_rewrite_that_began_before_the_deletion_does_not_count():
    with running_server(appendonly="yes", rdb_key_save_delay=200_000) as server:
        server.client.set("line", SECRET)
        server.client.bgrewriteaof()
        with erasing(Database(server.client, "xiawen")):
            server.client.delete("line")
        purge(server.client, ["xiawen"])
        assert server.client.info()["aof_rewrites"] == 2


def test_a_failed_rewrite_keeps_the_mark(monkeypatch):
    with running_server(appendonly="yes") as server:
        client, info = server.client, server.client.info
        monkeypatch.setattr(client, "info", lambda section: info(section) | {"aof_last_bgrewrite_status": "err"})
        mark_erased(client, "xiawen")
        with pytest.raises(redis.RedisError, match="could not be rewritten"):
            purge(client, ["xiawen"])
        assert needs_purge(client, ["xiawen"])


def test_a_long_history_of_writes_is_compacted_before_the_server_stops(site):
    with connect(site.settings) as client:
        for number in range(8):
            client.set("page", str(number) * 1_000_000)
    site.wait_until_stopped()
    assert site.files_holding("7" * 100)
    assert not site.files_holding("0" * 100)
