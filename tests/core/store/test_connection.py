import signal
from contextlib import contextmanager

import pytest
import redis
from redis.connection import AbstractConnection

from core.errors import Invalid, Unavailable
from core.settings import Settings
from core.store.connection import REDIS_ERRORS, connect, in_words
from tests.fixtures.servers import free_ports, running_server, wait_until

COUNT = "return redis.call('INCR', KEYS[1])"


def connect_to(url):
    return connect(Settings(redis_url=url))


def connect_to_cluster(cluster):
    return connect(Settings(redis_url=cluster.url + "/0", redis_cluster=True))


def explained(call):
    with pytest.raises(REDIS_ERRORS) as failure:
        call()
    message = str(in_words(failure.value))
    assert "secret" not in message
    return message


@contextmanager
def one_reply_lost(monkeypatch):
    read_response = AbstractConnection.read_response

    def lose_reply(connection, *args, **options):
        patch.undo()
        read_response(connection, *args, **options)
        connection.disconnect()
        raise redis.ConnectionError("Connection closed by server.")

    with monkeypatch.context() as patch:
        patch.setattr(AbstractConnection, "read_response", lose_reply)
        yield


@pytest.fixture(params=["embedded", "outside", "cluster"])
def client(request, site):
    if request.param == "embedded":
        return connect(site.settings)
    if request.param == "cluster":
        return connect_to_cluster(request.getfixturevalue("cluster"))
    return connect_to(request.getfixturevalue("real_redis_url") + "?retry_on_timeout=1&protocol=3&decode_responses=1")


def test_replies_are_bytes_in_resp2(client):
    client.hset("resp2", "苹果", 2)
    assert client.eval("return redis.call('HGETALL', KEYS[1])", 1, "resp2") == ["苹果".encode(), b"2"]
    assert client.hgetall("resp2") == {"苹果".encode(): b"2"}


@pytest.mark.parametrize("way", ["command", "script", "pipeline", "transaction"])
def test_a_write_whose_reply_is_lost_is_not_sent_again(client, monkeypatch, way):
    key = f"lost-{way}"
    write = {
        "command": lambda: client.incr(key),
        "script": lambda: client.eval(COUNT, 1, key),
        "pipeline": lambda: client.pipeline(transaction=False).incr(key).execute(),
        "transaction": lambda: client.pipeline(transaction=True).incr(key).execute(),
    }[way]
    write()
    with one_reply_lost(monkeypatch):
        assert "down" in explained(write)
    assert client.get(key) == b"2"


def test_a_dead_server_is_down_and_a_restart_costs_no_request():
    with running_server() as server:
        client = connect_to(server.url)
        server.kill()
        server.start()
        assert client.incr("count") == 1
        server.kill()
        assert "down" in explained(client.ping)
        with pytest.raises(Unavailable, match="down"):
            connect_to(server.url)
        server.start()
        assert client.ping()


def test_a_stalled_server_is_slow():
    with running_server() as server:
        client = connect_to(server.url + "?socket_timeout=0.3")
        server.process.send_signal(signal.SIGSTOP)
        assert "slow" in explained(lambda: client.set("secret", "secret"))
        server.process.send_signal(signal.SIGCONT)
        assert client.echo("next") == b"next"


@pytest.mark.parametrize("cause", ["out of memory", "read-only", "disk", "ACL"])
def test_a_refused_write_is_explained_without_its_text(cause):
    (unused_port,) = free_ports(1)
    with running_server() as server:
        client = connect_to(server.url)
        if cause == "out of memory":
            server.client.config_set("maxmemory", 1)
        elif cause == "read-only":
            server.client.replicaof("127.0.0.1", unused_port)
        elif cause == "ACL":
            server.client.execute_command("ACL", "SETUSER", "default", "resetkeys")
        else:
            server.client.config_set("save", "3600 1")
            (server.folder / "dump.rdb").mkdir()
            server.client.bgsave()
            wait_until(lambda: server.client.info()["rdb_last_bgsave_status"] == "err")
        assert cause in explained(lambda: client.set("secret", "secret"))
        assert cause in explained(lambda: client.eval(COUNT, 1, "secret"))
        assert cause in explained(client.pipeline().set("secret", "secret").execute)


def test_any_other_refusal_is_explained_without_its_text(real_redis_url):
    assert "ResponseError" in explained(lambda: connect_to(real_redis_url).execute_command("NOSUCH", "secret"))


def test_a_password_is_used_and_never_echoed():
    with running_server(*free_ports(1), requirepass="s@cret") as server:
        assert connect_to(server.url.replace("//", "//:s%40cret@")).ping()
        for url in (server.url, server.url.replace("//", "//:secret@")):
            for cluster in (False, True):
                with pytest.raises(Unavailable, match="password") as refusal:
                    connect(Settings(redis_url=url, redis_cluster=cluster))
                assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("ending", ["?db=secret", "?secret=1"])
def test_a_malformed_url_is_refused_without_echo(real_redis_url, ending):
    with pytest.raises(Invalid, match="XIAWEN_REDIS_URL") as refusal:
        connect_to(real_redis_url + ending)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("policy", ["allkeys-lru", "volatile-ttl"])
def test_a_server_that_evicts_is_refused_even_where_config_is_disabled(policy):
    with running_server(maxmemory_policy=policy) as server:
        server.client.execute_command("ACL", "SETUSER", "default", "-config")
        with pytest.raises(Unavailable, match=f"{policy}.*noeviction"):
            connect_to(server.url)


def test_a_cluster_is_refused_if_any_primary_evicts(cluster):
    last = cluster.nodes[-1].client
    last.config_set("maxmemory-policy", "allkeys-lru")
    try:
        with pytest.raises(Unavailable, match="noeviction"):
            connect_to_cluster(cluster)
    finally:
        last.config_set("maxmemory-policy", "noeviction")


def test_a_cluster_setting_that_does_not_fit_the_server_is_named(cluster):
    with pytest.raises(Invalid, match="XIAWEN_REDIS_CLUSTER=1"):
        connect_to(cluster.url)
    with running_server(*free_ports(1)) as server, pytest.raises(Unavailable, match="unset XIAWEN_REDIS_CLUSTER"):
        connect_to_cluster(server)


def test_a_cluster_serves_from_its_other_nodes_and_recovers_after_a_restart(cluster):
    client = connect_to_cluster(cluster)
    keys = ["{b}restart", "{c}restart", "{a}restart"]
    assert [client.get_node_from_key(key).port for key in keys] == [node.port for node in cluster.nodes]
    assert [client.eval(COUNT, 1, key) for key in keys] == [1, 1, 1]
    cluster.nodes[0].kill()
    try:
        assert "down" in explained(lambda: client.incr(keys[0]))
        assert client.get(keys[1]) == b"1"
    finally:
        cluster.nodes[0].start()
    # A primary that has just started refuses for two seconds.
    assert "cluster is down" in explained(lambda: client.incr(keys[0]))
    cluster.restart_node(0)
    assert [client.eval(COUNT, 1, key) for key in keys] == [2, 2, 2]


def test_a_cluster_client_follows_a_slot_that_moves(cluster):
    client, stale = connect_to_cluster(cluster), connect_to_cluster(cluster)
    key = "{b}moving"
    slot = client.keyslot(key)
    source, target, _ = (node.client for node in cluster.nodes)
    cluster.flush()

    def begin_move(source, target):
        target.execute_command("CLUSTER", "SETSLOT", slot, "IMPORTING", source.execute_command("CLUSTER", "MYID"))
        source.execute_command("CLUSTER", "SETSLOT", slot, "MIGRATING", target.execute_command("CLUSTER", "MYID"))

    def end_move(source, target):
        for node in (target, source):
            node.execute_command("CLUSTER", "SETSLOT", slot, "NODE", target.execute_command("CLUSTER", "MYID"))

    begin_move(source, target)
    assert client.eval(COUNT, 1, key) == 1
    assert client.pipeline().incr(key).execute() == [2]
    end_move(source, target)
    assert client.eval(COUNT, 1, key) == 3
    assert stale.pipeline().incr(key).execute() == [4]
    assert target.getdel(key) == b"4"
    begin_move(target, source)
    end_move(target, source)
