"""Faults in the embedded server's files reach the owner."""

import os
import resource
import sys

import pytest
from click.testing import CliRunner

from core.store import Store
from core.store.embedded import config
from core.store.embedded.alerts import standing_alerts
from core.store.embedded.folder import Folder
from core.store.embedded.rewriting import rewrite
from core.store.erasure import erasing
from tests.fixtures.servers import wait_until
from tests.fixtures.web import serving
from web.commands import main

NOT_PURGED = "Deleted text is still in the files"


def run(site, *arguments):
    return CliRunner().invoke(main, arguments, env={"XIAWEN_DATA_DIR": str(site.settings.data_dir)})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process")
def test_a_purge_that_lacks_room_is_told_until_one_succeeds(site, monkeypatch):
    monkeypatch.setattr(config, "PURGE_SECONDS", 0.3)
    store = Store.open(site.settings)
    store.client.mset({"large": "x" * 200_000, "line": "quillfeather"})
    rewrite(store.client)
    server = store.client.info()["process_id"]
    resource.prlimit(server, resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
    with erasing(store):
        store.client.delete("line")
    wait_until(lambda: standing_alerts(site.settings))
    token, check = run(site, "token"), run(site, "check", "--repair")
    assert (token.exit_code, NOT_PURGED in token.stderr, NOT_PURGED in token.stdout) == (0, True, False)
    assert (check.exit_code, NOT_PURGED in check.stderr) == (1, True)
    assert "not rewritten" in site.folder.log.read_text()

    resource.prlimit(server, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    wait_until(lambda: not standing_alerts(site.settings))
    assert not site.files_holding("quillfeather")
    assert run(site, "check").exit_code == 0


def test_a_file_cut_short_is_told_by_the_command_that_meets_it(site):
    site.run("client.set('a', 1)")
    site.wait_until_stopped()
    os.truncate(*site.folder.path.glob("*/*.incr.aof"), 30)
    assert "cut short" in run(site, "token").stderr
    assert [run(site, "check", *options).exit_code for options in ([], ["--repair"], [])] == [1, 0, 0]
    assert run(site, "token").stderr == ""


def test_serve_logs_a_fault_that_arises_while_it_runs(site):
    Store.open(site.settings).installation.mark_started()
    wait_until(site.folder.last_length.exists)
    with serving(XIAWEN_DATA_DIR=str(site.settings.data_dir)) as server:
        site.folder.purge_failed.touch()
        wait_until(lambda: NOT_PURGED in server.log.read_text())


def test_the_models_page_tells_the_owner_alone(make_app, tmp_path):
    folder = Folder.within(tmp_path)
    folder.path.mkdir()
    folder.purge_failed.touch()
    client = make_app(data_dir=tmp_path, token="ours").test_client()
    assert NOT_PURGED not in client.get("/models").text
    assert NOT_PURGED in client.get("/models", headers={"Authorization": "Bearer ours"}).text
    assert "未能重写" in client.get("/models?lang=zh", headers={"Authorization": "Bearer ours"}).text
