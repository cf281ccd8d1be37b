"""Backup, restore and check, as they are typed."""

import json
import subprocess
import uuid
from urllib.request import Request, urlopen

import pytest
from click.testing import CliRunner

from core.models.starter import install_starter
from core.settings import Settings
from core.store import Store
from tests.fixtures.stored import fill
from tests.fixtures.web import FEW_STARTER_LINES, TOKEN, XIAWEN, cookie_of, scratch_environment, serving
from web.app import create_app
from web.commands import main


@pytest.fixture
def xiawen(real_store, real_redis_url, tmp_path):
    def run(*words, prefix=real_store.keyspace.prefix):
        env = scratch_environment(tmp_path, XIAWEN_REDIS_URL=real_redis_url, XIAWEN_KEY_PREFIX=prefix)
        return CliRunner().invoke(main, list(map(str, words)), env=env, catch_exceptions=False)

    return run


def test_a_visitor_keeps_their_history_on_a_new_install_that_is_serving(real_store, xiawen, tmp_path):
    fill(real_store)
    visitor = create_app(Settings(), real_store).test_client()
    visitor.post("/api/models/default/messages", json={"text": "meet me at zqville"})
    expected = visitor.post("/api/models/default/suggest", json={"text": "meet me at "}).json
    assert "zqville" in str(expected)
    assert "4 models" in xiawen("backup", tmp_path / "b").stdout

    embedded = Store.open(Settings(data_dir=tmp_path / "data"))
    install_starter(embedded, FEW_STARTER_LINES)
    with embedded.client, serving(XIAWEN_DATA_DIR=str(tmp_path / "data"), XIAWEN_TOKEN=TOKEN) as server:
        restored = subprocess.run([*XIAWEN, "restore", tmp_path / "b"], env=server.env, capture_output=True, text=True)
        assert (restored.returncode, restored.stderr) == (0, "")
        assert "and 5 messages" in restored.stdout
        cookie = cookie_of(visitor, "xiawen_visitor")
        headers = {"Cookie": f"{cookie.key}={cookie.value}"}
        with urlopen(Request(f"{server.url}/api/models/default/suggest", b'{"text": "meet me at "}', headers)) as reply:
            assert json.load(reply) == expected


def test_restore_says_what_stands_in_its_way_and_what_it_changed(real_store, xiawen, tmp_path):
    fill(real_store)
    xiawen("backup", tmp_path / "b")
    refused = xiawen("restore", tmp_path / "b")
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "客服" in refused.stderr
    assert "token" not in xiawen("restore", tmp_path / "b", "--replace").stdout
    assert "token is now the backup's" in xiawen("restore", tmp_path / "b", prefix=uuid.uuid4().hex).stdout
    assert "No such file" in xiawen("restore", tmp_path / "missing").stderr


def test_check_fails_until_the_fault_is_repaired(real_store, xiawen):
    model = fill(real_store)
    assert "textbook: the counts agree with its 6 sentences." in xiawen("check").stdout
    real_store.client.hincrby(real_store.keyspace.model(model.id).followers + "we", "like", 1)
    found = xiawen("check")
    assert found.exit_code == 1
    assert "客服: 1 fault found: pair counts 1." in found.stdout
    assert "--repair" in found.stderr
    assert xiawen("check", "--model", "textbook").exit_code == 0
    assert "no model named" in xiawen("check", "--model", "missing").stderr
    repaired = xiawen("check", "--repair")
    assert (repaired.exit_code, "1 fault repaired" in repaired.stdout) == (0, True)
    assert xiawen("check").exit_code == 0


def test_a_damaged_sentence_stops_a_backup_until_it_is_shown_and_removed(real_store, xiawen, tmp_path):
    model = fill(real_store)
    real_store.client.hset(real_store.keyspace.model(model.id).sentences + "0", "2", '["half a sen')
    assert "xiawen check --repair" in xiawen("backup", tmp_path / "b").stderr
    assert "half a sen" in xiawen("check", "--repair").stdout
    assert xiawen("backup", tmp_path / "b").exit_code == xiawen("check").exit_code == 0


def test_check_gives_a_name_to_sentences_that_lost_theirs(real_store, xiawen):
    model = fill(real_store)
    real_store.client.hdel(real_store.keyspace.registry, "model:客服")
    assert xiawen("check").exit_code == 1
    assert f"recovered-{model.id}: the counts agree" in xiawen("check", "--repair").stdout
