import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import redis

from core.errors import Unavailable
from core.settings import Settings
from core.store import connection
from core.store.connection import connect, in_words
from core.store.embedded import config
from core.store.embedded.folder import is_locked, try_lock
from tests.fixtures.servers import redis_server_program, wait_until


def server_pid(client):
    return client.info()["process_id"]


def parent_of(pid):
    if sys.platform == "linux":
        return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
    return int(subprocess.check_output(["ps", "-o", "ppid=", "-p", str(pid)]))


def kill_server(site, client):
    os.kill(server_pid(client), signal.SIGKILL)
    wait_until(lambda: not is_locked(site.folder.server_lock))


def outlast_the_linger():
    time.sleep(config.LINGER_SECONDS + 0.5)


def test_the_server_is_private_and_durable(site):
    site.settings.data_dir.mkdir(mode=0o755)
    client = connect(site.settings)
    expected = {"port": "0", "appendfsync": "always", "maxmemory-policy": "noeviction", "slowlog-log-slower-than": "-1"}
    assert client.config_get(*expected) == expected
    assert client.info()["aof_enabled"]
    data_dir = site.settings.data_dir
    assert [path for path in [data_dir, *data_dir.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_a_folder_with_other_uses_keeps_its_mode(tmp_path):
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    connect(Settings(data_dir=tmp_path))
    assert tmp_path.stat().st_mode & 0o777 == 0o755
    assert (tmp_path / "redis").stat().st_mode & 0o777 == 0o700


def test_a_long_and_odd_path_works(tmp_path):
    client = connect(Settings(data_dir=tmp_path / ("数据 'a\" #%" * 12)))
    assert client.incr("count") == 1


def test_an_unusable_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match=r"file cannot be used.*XIAWEN_DATA_DIR"):
        connect(Settings(data_dir=tmp_path / "file"))


def test_another_users_folder_is_refused(site, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(Unavailable, match="belongs to another user"):
        connect(site.settings)


def test_windows_is_told_to_set_a_url(site):
    output = site.run("""
import importlib
for name in [name for name in sys.modules if name.startswith("core.store")]:
    del sys.modules[name]
sys.platform, sys.modules["fcntl"] = "win32", None
try:
    importlib.import_module("core.store.connection").connect(Settings.from_environment())
except Exception as error:
    print(error)
""")
    assert "on Windows" in output
    assert "XIAWEN_REDIS_URL" in output


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_the_server_outlives_its_starter_and_stops_after_the_last_user(site, ending):
    starter = site.start()
    pid = int(starter.stdout.readline())
    other = site.start("print(); input(); print(client.info()['process_id']); input()")
    other.stdout.readline()
    os.killpg(starter.pid, ending)
    starter.wait()
    outlast_the_linger()
    print(file=other.stdin, flush=True)
    assert int(other.stdout.readline()) == pid
    os.killpg(other.pid, ending)
    site.wait_until_stopped()


def test_a_forked_worker_keeps_the_server_after_its_parent_has_gone(site):
    parent = site.start("""
first = client.info()["process_id"]
if not os.fork():
    input()
    print(client.info()["process_id"] == first)
""")
    parent.wait()
    outlast_the_linger()
    assert parent.communicate("\n")[0] == "True\n"
    site.wait_until_stopped()


def test_processes_that_start_together_share_one_server(site):
    children = [site.start() for _ in range(5)]
    assert len({int(child.stdout.readline()) for child in children}) == 1


def test_closing_the_client_stops_the_server_and_the_data_stays(site):
    client = connect(site.settings)
    client.set("word", "苹果")
    client.close()
    site.wait_until_stopped()
    assert client.get("word") == "苹果".encode()


def test_a_user_that_arrives_while_the_server_stops_gets_a_new_one(site, tmp_path, monkeypatch):
    slow_to_stop = tmp_path / "redis-server"
    slow_to_stop.write_text(f"""#!/bin/sh
trap 'touch stopping; sleep 0.5; kill $server; wait' TERM
'{redis_server_program()}' "$@" &
server=$!
wait
""")
    slow_to_stop.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with connect(site.settings) as client:
        client.incr("count")
        pid = server_pid(client)
    wait_until((site.folder.path / "stopping").exists)
    client = connect(site.settings)
    assert client.incr("count") == 2
    assert server_pid(client) != pid


def test_a_killed_server_is_restarted_with_no_failed_request(site):
    client = connect(site.settings)
    for round_number in range(3):
        with ThreadPoolExecutor(4) as pool:
            counts = sorted(pool.map(lambda _: client.incr("count"), range(8)))
        assert counts == [round_number * 8 + step for step in range(1, 9)]
        kill_server(site, client)


@pytest.mark.parametrize("server_too", [False, True])
def test_a_killed_keeper_is_replaced(site, server_too):
    client = connect(site.settings)
    client.incr("count")
    pid = server_pid(client)
    if server_too:
        os.kill(pid, signal.SIGSTOP)  # Or it could leave by itself, before it is killed.
    os.kill(parent_of(pid), signal.SIGKILL)
    if server_too:
        os.kill(pid, signal.SIGKILL)
    if server_too or sys.platform == "linux":
        site.wait_until_stopped()
    assert client.incr("count") == 2
    connect(site.settings).close()
    client.close()
    site.wait_until_stopped()


def test_a_server_with_no_keeper_is_replaced_and_never_joined_by_a_second(site):
    with connect(site.settings) as client:
        program = client.info()["executable"]
    site.wait_until_stopped()
    options = [word for name, value in config.OPTIONS.items() for word in (f"--{name}", value)]
    with try_lock(site.folder.server_lock) as lock:
        orphan = subprocess.Popen([program, *options], cwd=site.folder.path, pass_fds=[lock.fileno()])
    try:
        assert server_pid(connect(site.settings)) != orphan.pid
        assert orphan.wait(10) == 0
    finally:
        orphan.kill()


def test_a_new_folder_in_the_place_of_a_deleted_one_is_left_alone_by_the_old_server(site):
    connect(site.settings).close()
    shutil.rmtree(site.settings.data_dir)
    client = connect(site.settings)
    outlast_the_linger()
    assert server_pid(connect(site.settings)) == server_pid(client)


def test_kills_in_the_middle_of_writes_and_rewrites_lose_no_answered_write(site):
    client = connect(site.settings)

    def write_until_cut_off():
        answered = 0
        with suppress(redis.ConnectionError):
            while True:
                answered = connection_in_use.eval("redis.call('INCR', 'a'); return redis.call('INCR', 'b')", 0)
        return answered

    for round_number in range(10):
        # A pooled connection would often slip on to the next server, with no failure to end the loop.
        with client.client() as connection_in_use, ThreadPoolExecutor() as pool:
            if round_number % 2:
                client.bgrewriteaof()
            writing = pool.submit(write_until_cut_off)
            time.sleep(0.02)
            kill_server(site, client)
        a, b = (int(count or 0) for count in client.mget("a", "b"))
        assert a == b >= writing.result()
    assert a > 0


def test_a_torn_last_write_is_dropped_whole(site):
    client = connect(site.settings)
    for _ in range(2):
        client.eval("redis.call('INCR', 'a'); redis.call('INCR', 'b')", 0)
    kill_server(site, client)
    (log,) = site.folder.path.glob("*/*.incr.aof")
    os.truncate(log, log.stat().st_size - 20)
    assert client.mget("a", "b") == [b"1", b"1"]


def test_a_damaged_file_is_reported_and_left_as_it_is(site):
    client = connect(site.settings)
    client.set("a", 1)
    kill_server(site, client)
    (log,) = site.folder.path.glob("*/*.incr.aof")
    damaged = b"garbage\r\n" + log.read_bytes()
    log.write_bytes(damaged)
    with pytest.raises(Unavailable, match=r"server\.log.*check-aof"):
        connect(site.settings)
    with pytest.raises(redis.ConnectionError) as failure:
        client.get("a")
    assert "check-aof" in str(in_words(failure.value))
    assert log.read_bytes() == damaged


def test_a_start_waits_for_the_data_while_a_request_is_told_that_it_loads(site, server_options, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.5)
    client = connect(site.settings)
    kill_server(site, client)
    (log,) = site.folder.path.glob("*/*.incr.aof")
    log.write_bytes(b"*2\r\n$4\r\nINCR\r\n$5\r\ncount\r\n" * 12_000)
    server_options["key-load-delay"] = "100"
    with pytest.raises(redis.RedisError) as failure:
        client.get("count")
    assert "loading" in str(in_words(failure.value))
    assert connect(site.settings).get("count") == b"12000"


def test_a_server_that_leaves_over_a_full_disk_is_said_to(site, monkeypatch):
    client = connect(site.settings)
    usage = shutil.disk_usage(site.folder.path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    with pytest.raises(redis.RedisError) as failure:
        client.execute_command("SHUTDOWN")
    assert "disk" in str(in_words(failure.value))
    assert client.ping()
