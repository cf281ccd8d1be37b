import gzip
import json
import os
import stat
import uuid

import fakeredis
import pytest
import redis

from core.access.credentials import Credentials
from core.access.keys import make_key
from core.backup import archive
from core.backup.saving import back_up
from core.errors import Conflict, Invalid, Unavailable
from core.importing import jobs
from core.models.rebuilding import mark_for_rebuild, unfinished_rebuild
from core.models.starter import install_starter
from core.settings import Settings
from core.store import Store
from core.store.checking.inventory import Inventory
from core.store.installation import FORMAT_VERSION
from tests.fixtures.stored import (
    as_seen,
    dump,
    faults,
    fill,
    import_lines,
    importing,
    random_lines,
    restore_file,
    texts,
)
from tests.fixtures.web import FEW_STARTER_LINES


@pytest.fixture
def source(real_store):
    fill(real_store)
    return real_store


@pytest.fixture
def file(source, tmp_path):
    back_up(source, Settings(), tmp_path / "all.xiawen")
    return tmp_path / "all.xiawen"


@pytest.fixture
def fresh(real_store):
    """A new install that has been served."""
    store = Store(real_store.client, uuid.uuid4().hex)
    install_starter(store, FEW_STARTER_LINES)
    Credentials(store, Settings()).read()
    return store


def secrets(store):
    return Credentials(store, Settings()).read()[0]


def comparable(keys):
    """Without the number of writes, or a ledger's entry for each of them."""
    for name, value in keys.items():
        if name.endswith(":totals"):
            keys[name] = {field: n for field, n in value.items() if field != b"revision" and int(n)}
        elif ":ledger:" in name:
            keys[name] = {field: n for field, n in value.items() if field == b"0" or not field.isdigit()}
    return keys


@pytest.mark.parametrize("target", ["another prefix", "another server"])
def test_every_key_arrives(source, file, fresh, target):
    store = fresh if target == "another prefix" else Store(fakeredis.FakeRedis(server=fakeredis.FakeServer()), "x")
    assert restore_file(store, file).new_token
    assert comparable(dump(store)) == comparable(dump(source))
    assert as_seen(store) == as_seen(source)


def test_work_goes_on_where_it_stopped(source, file, fresh):
    restore_file(fresh, file)
    for store in (source, fresh):
        model = store.models.get("客服")
        unfinished, finished = store.imports.all(model)
        store.sentences.teach(model, ["a new one"], "user:bob")
        list(jobs.resume(store, model, unfinished.id))
        list(jobs.undo(store, model, finished.id))
    assert list(fresh.sentences.scan(model)) == list(source.sentences.scan(model))
    assert not faults(fresh, model)


def test_an_unfinished_rebuild_is_still_due(source, fresh, tmp_path):
    mark_for_rebuild(source, source.models.get("客服"))
    back_up(source, Settings(), tmp_path / "b")
    restore_file(fresh, tmp_path / "b")
    assert [model.name for model in fresh.models.all() if unfinished_rebuild(fresh, model)] == ["客服"]


def test_an_import_that_runs_during_the_backup_resumes_with_no_line_twice(real_store, fresh, tmp_path):
    model, lines = real_store.models.create("m"), random_lines(1500)
    with importing(real_store, model, lines) as (id, steps):
        next(steps), next(steps)
        back_up(real_store, Settings(), tmp_path / "b", lambda _: next(steps, None))
    restore_file(fresh, tmp_path / "b")
    assert 0 < len(texts(fresh, model)) < len(texts(real_store, model))
    list(jobs.resume(fresh, model, id))
    assert texts(fresh, model) == lines


def test_the_file_is_its_owners_alone(file):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(file.parent.iterdir()) == [file]


def test_a_backup_that_fails_leaves_the_earlier_one(source, file):
    earlier, model = file.read_bytes(), source.models.get("客服")
    with pytest.raises(Conflict, match="deleted while"):
        back_up(source, Settings(), file, lambda _: model in source.models.all() and source.models.delete(model))
    assert (file.read_bytes(), list(file.parent.iterdir())) == (earlier, [file])
    assert back_up(source, Settings(), file).models == 3


def test_only_an_earlier_backup_of_the_same_data_is_overwritten(file, fresh, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for path in (file, tmp_path / "notes.txt"):
        before = path.read_bytes()
        with pytest.raises(Conflict, match="not an earlier backup"):
            back_up(fresh, Settings(), path)
        assert path.read_bytes() == before


def test_a_place_that_takes_no_file_is_named(fresh, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path, tmp_path / "pipe"):
        with pytest.raises(Invalid, match="a folder, a pipe or a device"):
            back_up(fresh, Settings(), path)
    with pytest.raises(Unavailable, match="No such file"):
        back_up(fresh, Settings(), tmp_path / "missing" / "b")


def relined(edit):
    return lambda data: gzip.compress(b"".join(edit(gzip.decompress(data).splitlines(keepends=True))))


def with_header(**fields):
    return relined(lambda lines: [json.dumps(fields).encode() + b"\n", *lines[1:]])


def test_a_file_that_cannot_be_trusted_is_refused_with_nothing_touched(file, fresh):
    whole, before = file.read_bytes(), dump(fresh)
    for spoil, cause in [
        (lambda data: b"", "not a Xiawen backup"),
        (lambda data: "你好\n".encode(), "not a Xiawen backup"),
        (lambda data: gzip.compress(b'{"text": "hello"}\n'), "not a Xiawen backup"),
        (lambda data: gzip.compress(b"\xff" * 1000), "not a Xiawen backup"),
        (with_header(xiawen_backup=archive.VERSION + 1), "newer Xiawen"),
        (with_header(xiawen_backup=archive.VERSION, layout=FORMAT_VERSION + 1), "newer Xiawen"),
        (lambda data: data[:30], "cut short"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (relined(lambda lines: lines[:-1]), "cut short"),
        (lambda data: data[:-8] + bytes([data[-8] ^ 1]) + data[-7:], "damaged"),
        (lambda data: data + data, "damaged"),
        (relined(lambda lines: lines[:3] + lines[4:]), "damaged"),
        (relined(lambda lines: [lines[0], *reversed(lines[1:-1]), lines[-1]]), "damaged"),
    ]:
        file.write_bytes(spoil(whole))
        with pytest.raises((Invalid, Conflict), match=cause):
            restore_file(fresh, file, replace=True)
        assert dump(fresh) == before


USES = {
    "a model": lambda store, model: store.models.create("mine"),
    "a sentence": lambda store, model: store.sentences.teach(model, ["mine"], "owner"),
    "an import": lambda store, model: import_lines(store, model, ["mine"]),
    "a message": lambda store, model: store.messages.send(model, "cy", "mine", learn=False),
    "a hidden word": lambda store, model: store.messages.hide(model, "cy", "mine"),
    "a setting": lambda store, model: store.models.update(model, blocked=("mine",)),
    "a key": lambda store, model: make_key(store, model, "invitation"),
}


@pytest.mark.parametrize("use", USES)
def test_data_that_is_there_is_replaced_only_when_asked(source, file, fresh, use):
    USES[use](fresh, fresh.models.get("default"))
    before = dump(fresh)
    with pytest.raises(Conflict, match="add --replace"):
        restore_file(fresh, file)
    assert dump(fresh) == before
    restore_file(fresh, file, replace=True)
    assert comparable(dump(fresh)) == comparable(dump(source))


def test_a_message_sent_during_a_restore_is_not_lost_to_it(file, fresh):
    default = fresh.models.get("default")
    with pytest.raises(Conflict, match="add --replace"):
        restore_file(fresh, file, report=lambda _: fresh.messages.send(default, "cy", "mine", once="k"))
    assert [message.text for message in fresh.messages.all(default, "cy")] == ["mine"]
    assert set(Inventory(fresh).keys) == {model.id for model in fresh.models.all()}


def test_going_back_restores_the_data_and_not_a_rotated_token(source, file):
    then, secret = as_seen(source), secrets(source).secret
    token = Credentials(source, Settings()).rotate_token()
    source.forget_person("visitor:ann")
    source.models.delete(source.models.get("textbook"))
    now = as_seen(source)

    def old_data_still_serves(so_far):
        assert so_far.models != 3 or texts(source, source.models.get("客服")) == [each.text for each in now["客服"][1]]

    assert not restore_file(source, file, replace=True, report=old_data_still_serves).new_token
    assert (as_seen(source), secrets(source)) == (then, (token, secret))
    assert Inventory(source).orphans() == []


def test_a_secret_from_the_environment_travels_and_a_clash_is_told(source, fresh, tmp_path):
    back_up(source, Settings(secret="given"), tmp_path / "b")
    assert restore_file(fresh, tmp_path / "b", secret="another").secret_overruled
    assert secrets(fresh).secret == b"given"


def test_a_restore_that_loses_redis_at_any_point_can_be_run_again(source, file, real_store, monkeypatch):
    send, left = redis.connection.AbstractConnection.send_packed_command, float("inf")
    sent = 0

    def failing(*args, **options):
        nonlocal sent
        sent += 1
        if sent > left:
            raise redis.ConnectionError
        return send(*args, **options)

    def new_install():
        store = Store(real_store.client, uuid.uuid4().hex)
        install_starter(store, FEW_STARTER_LINES)
        return store

    monkeypatch.setattr(redis.connection.AbstractConnection, "send_packed_command", failing)
    expected, store = as_seen(source), new_install()
    start = sent
    restore_file(store, file)
    calls = sent - start
    for share in (0.1, 0.3, 0.5, 0.7, 0.9):
        store = new_install()
        left = sent + int(share * calls)
        with pytest.raises(redis.ConnectionError):
            restore_file(store, file)
        left = float("inf")
        assert len(store.models.all()) in (2, 4)
        restore_file(store, file)
        assert as_seen(store) == expected
        assert set(Inventory(store).keys) == {model.id for model in store.models.all()}


def test_of_two_restores_at_once_the_later_wins(source, file, fresh):
    def overtake(so_far):
        if so_far.models == 3 and len(fresh.models.all()) == 2:
            restore_file(fresh, file)

    with pytest.raises(Conflict, match="Another restore"):
        restore_file(fresh, file, replace=True, report=overtake)
    assert as_seen(fresh) == as_seen(source)


def test_what_a_dead_restore_wrote_is_swept_once_its_lease_has_lapsed(fresh):
    before = dump(fresh)
    fresh.client.set(fresh.keyspace.restoring, 1)
    assert fresh.staging.add("0123456789abcdef") == "0123456789abcdef"
    fresh.staging.abandon_unattended()
    fresh.models.finish_deletions()
    assert "{0123456789abcdef}:totals" in dump(fresh)
    fresh.client.delete(fresh.keyspace.restoring)
    fresh.staging.abandon_unattended()
    fresh.models.finish_deletions()
    assert set(dump(fresh)) == set(before)
    assert fresh.staging.add("0123456789abcdef") != "0123456789abcdef"
