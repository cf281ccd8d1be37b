"""On data that the first release wrote."""

import shutil
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from core.backup.saving import back_up
from core.importing import jobs
from core.models import starter
from core.models.upgrading import upgrade
from core.settings import Settings
from core.store import Store, writes
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from core.text.turns import Line, Turn
from tests.fixtures.servers import redis_server_program, running_server
from tests.fixtures.stored import derived, faults, restore_file, texts

OLD = Path(__file__).with_name("format-1")
EXCHANGE = Line("We can swap it for you.", before=(Turn(False, "The lamp is broken"),))


@pytest.fixture(autouse=True)
def _short_starter(monkeypatch):
    monkeypatch.setattr(starter, "starter_text", lambda: [*map(Line, starter.starter_lines()[:5]), EXCHANGE])


@pytest.fixture
def folder(tmp_path):
    redis_server_program()  # Redis wrote the folder, and Valkey may not open it.
    with tarfile.open(OLD / "data.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "data"


@pytest.fixture
def old(folder):
    store = Store.open(Settings(data_dir=folder))
    with closing(store.client):
        yield store


def offered(store, name, text, person=None, context=()):
    return " ".join(each.text for each in suggest(store, store.models.get(name), Query(text, person, context)))


def assert_upgraded_whole(store):
    model = store.models.get("support")
    assert (model.blocked, model.custom_words, len(store.access_keys.of(model.id))) == (("tea",), ("下文助手",), 1)
    assert [each.text for each in store.messages.all(model, "visitor:ann")] == ["We like Zanzibar coffee"]
    assert store.messages.hidden(model, "visitor:ann") == ["plains"]
    assert "Zanzibar" in offered(store, "support", "We like ", "visitor:ann")
    assert "Quillon" in offered(store, "support", "Ask for ")
    assert "gallop" in offered(store, "support", "zebras ")
    assert "Larchmere" not in offered(store, "support", "Your parcel is at 42 ")
    assert "青桐" not in offered(store, "support", "已为您修改地址为")
    assert "munch" in offered(store, "default", "quokkas ")
    assert "shit" not in offered(store, "default", "well this is ")
    assert EXCHANGE.text in offered(store, "default", "", context=EXCHANGE.before)
    assert [faults(store, each) for each in store.models.all()] == [{}] * 3

    unfinished, finished = store.imports.all(model)
    list(jobs.resume(store, model, unfinished.id))
    assert len(texts(store, model)) == 7 + 100 + 2
    list(jobs.approve(store, model, finished.id))
    assert "Larchmere" in offered(store, "support", "Your parcel is at 42 ")


def test_a_data_folder_opens_whole(old):
    upgrade(old)
    assert not old.installation.needs_upgrade()
    assert_upgraded_whole(old)


def test_an_outside_redis_opens_whole(folder):
    with running_server(appendonly="yes") as server:
        server.kill()
        shutil.rmtree(server.folder / "appendonlydir")
        shutil.copytree(folder / "redis/appendonlydir", server.folder / "appendonlydir")
        server.start()
        store = Store(server.client, "xiawen")
        upgrade(store)
        assert_upgraded_whole(store)


def test_a_backup_is_restored_whole(any_store):
    restore_file(any_store, OLD / "backup.xiawen")
    assert_upgraded_whole(any_store)


def test_a_backup_made_before_the_upgrade_is_upgraded_when_it_is_restored(old, store, tmp_path):
    back_up(old, Settings(), tmp_path / "copy")
    restore_file(store, tmp_path / "copy")
    assert_upgraded_whole(store)


def test_an_upgrade_that_is_killed_after_every_write_ends_as_one_that_is_not(old, store, monkeypatch):
    class Killed(BaseException):
        pass

    def die(answer, model):
        raise Killed

    kills = 0
    with monkeypatch.context() as patch:
        patch.setattr(writes, "_outcome", die)
        while old.installation.needs_upgrade():
            try:
                upgrade(old)
            except Killed:
                kills += 1
    assert kills >= 4
    restore_file(store, OLD / "backup.xiawen")
    assert [derived(old, each) for each in old.models.all()] == [derived(store, each) for each in store.models.all()]
    assert_upgraded_whole(old)


def test_starter_text_that_was_removed_does_not_come_back(old):
    default = old.models.get("default")
    list(jobs.undo(old, default, "starter"))
    upgrade(old)
    starter.install_starter(old)
    assert texts(old, default) == ["well this is shit", "quokkas munch kumquats"]
