import re
import subprocess
from pathlib import Path

import pytest
import redis

import core.store
from core.errors import Invalid, Unavailable
from core.settings import Settings
from core.store import Store, requirements
from core.store.failures import in_words
from tests.fixtures.servers import free_ports, redis_server_program, running_server, wait_until
from tests.fixtures.stored import faults, fill


def open_at(url, cluster=False):
    return Store.open(Settings(redis_url=url, redis_cluster=cluster))


def set_rights(server, rights):
    server.client.execute_command("ACL", "SETUSER", "default", *rights.split())


def test_everything_works_with_the_listed_commands_alone():
    with running_server() as server:
        listed = " ".join(f"+{name}" for name in requirements.READS | requirements.WRITES)
        set_rights(server, f"resetkeys ~xiawen:* -@all +eval +evalsha +scan {listed}")
        store = open_at(server.url)
        model = fill(store)
        assert not faults(store, model)
        store.models.delete(model)


def test_every_command_in_a_script_is_listed():
    scripts = "".join(file.read_text() for file in Path(core.store.__file__).parent.glob("lua/*.lua"))
    assert set(re.findall(r"call\('([A-Z]+)'", scripts)) - {*requirements.READS, *requirements.WRITES} == set()


def test_without_info_eviction_is_still_refused():
    with running_server(maxmemory_policy="allkeys-lru") as server:
        set_rights(server, "-info")
        with pytest.raises(Unavailable, match="allkeys-lru"):
            open_at(server.url)


@pytest.mark.parametrize(
    ("rights", "named"),
    [("-zincrby -lpos", r"\+lpos \+zincrby"), ("-@scripting", r"\+eval"), ("resetkeys ~other:*", "KEY_PREFIX")],
)
def test_a_missing_right_is_named_before_anything_is_written(rights, named):
    with running_server() as server:
        set_rights(server, rights)
        with pytest.raises((Unavailable, redis.RedisError)) as refusal:
            open_at(server.url)
        error = refusal.value
        assert re.search(named, str(error if isinstance(error, Unavailable) else in_words(error)))
        assert server.client.dbsize() == 0


def test_a_user_who_can_only_read_is_let_in_and_told_why_a_script_cannot_write():
    with running_server() as server:
        model = open_at(server.url).models.create("m")
        set_rights(server, "-@write")
        with pytest.raises(redis.RedisError) as failure:
            open_at(server.url).sentences.teach(model, ["hello"], "owner")
        assert "ACL" in str(in_words(failure.value))


def test_a_right_that_only_a_cluster_needs_is_named(cluster):
    node = cluster.nodes[0]
    node.client.execute_command("ACL", "SETUSER", "narrow", "on", ">pw", "~*", "+@all", "-cluster")
    with pytest.raises(Unavailable, match=r"\+cluster\|"):
        open_at(node.url.replace("//", "//narrow:pw@"), cluster=True)


@pytest.mark.parametrize("without", ["", "INFO", "HELLO"])
def test_an_old_server_is_named(monkeypatch, without):
    monkeypatch.setattr(requirements, "_OLDEST_MAJOR_VERSION", 99)
    with running_server() as server:
        if without:
            ask = requirements._if_told
            monkeypatch.setattr(
                requirements, "_if_told", lambda to, name, *rest: ask(to, name.replace(without, "NO"), *rest)
            )
        with pytest.raises(Unavailable, match=r"Redis \d+\.\d+\.\d+ is too old"):
            open_at(server.url)


def test_a_sentinel_is_named(tmp_path):
    (port,) = free_ports(1)
    (tmp_path / "sentinel.conf").write_text(f"bind 127.0.0.1\nport {port}\nlogfile log\n")
    with subprocess.Popen([redis_server_program(), "sentinel.conf", "--sentinel"], cwd=tmp_path) as sentinel:
        try:
            wait_until(lambda: "Sentinel ID" in "".join(file.read_text() for file in tmp_path.glob("log")))
            for database, cluster in (("", False), ("/1", False), ("", True)):
                with pytest.raises(Invalid, match="Sentinel"):
                    open_at(f"redis://127.0.0.1:{port}{database}", cluster)
        finally:
            sentinel.kill()


def test_an_untrusted_certificate_is_named_and_the_remedy_works(tmp_path):
    (port,), certificate, key = free_ports(1), tmp_path / "certificate", tmp_path / "key"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    with running_server(tls_port=port, tls_cert_file=certificate, tls_key_file=key, tls_auth_clients="no"):
        for cluster in (False, True):
            with pytest.raises(Unavailable, match=r"not trusted \(self.signed.*ssl_ca_certs"):
                open_at(f"rediss://127.0.0.1:{port}", cluster)
        with pytest.raises(Unavailable, match=r"not trusted \(Hostname mismatch\)"):
            open_at(f"rediss://localhost:{port}?ssl_ca_certs={certificate}")
        assert open_at(f"rediss://127.0.0.1:{port}?ssl_ca_certs={certificate}").models.all() == []
