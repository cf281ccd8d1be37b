import random
from itertools import count

import pytest

from core.errors import NotFound
from core.models.conversations import teach_conversations
from core.store import scratch
from core.store.checking import audit
from core.store.checking.audit import Audit, Busy
from core.store.checking.derived import KINDS
from core.store.checking.inventory import Inventory, Orphan, settle
from tests.fixtures.stored import CONVERSATION, VARIED, derived, dump, faults, fill, random_line, taught_afresh, texts


@pytest.fixture
def model(real_store):
    model = real_store.models.create("m")
    real_store.sentences.teach(model, VARIED, "ann")
    return model


def whole(store, model):
    keys = dump(store, store.keyspace.model(model.id).base)
    del keys["totals"][b"revision"]
    keys["totals"].pop(b"reply_revision", None)
    return keys


@pytest.fixture(params=["on a server of its own", "beside the model"])
def anywhere(request, monkeypatch):
    """Where the copy is made. Windows has no server program."""
    if request.param == "beside the model":
        monkeypatch.setattr(scratch, "usable_programs", lambda: iter(()))


def test_every_kind_of_key_is_known(store):
    assert set(vars(store.keyspace.model("m"))) == {*KINDS, "base", "sentences", "imports", "ledger", "lease", "queue"}


@pytest.mark.usefixtures("anywhere")
def test_sound_data_has_no_fault_and_is_left_alone(any_store):
    fill(any_store)
    before = dump(any_store)
    assert [model.name for model in any_store.models.all() if faults(any_store, model, repair=True)] == []
    assert Inventory(any_store).orphans() == []
    assert dump(any_store) == before


def test_a_check_needs_no_write_to_the_server_that_it_checks(real_store, model):
    writes = real_store.client.info("persistence")["rdb_changes_since_last_save"]
    assert not faults(real_store, model)
    assert real_store.client.info("persistence")["rdb_changes_since_last_save"] == writes


def first(client, prefix):
    return min(client.keys(prefix + "*"))


DAMAGE = {
    "a pair's count": ("pair counts", lambda r, k: r.hincrby(k.followers + "we", "like", 1)),
    "a count that is no number": ("pair counts", lambda r, k: r.hset(k.followers + "we", "like", b"\xff")),
    "a word never taught": ("pair counts", lambda r, k: r.hset(k.followers.encode() + b"\xff", b"\xfe", 1)),
    "a word's count": ("word counts", lambda r, k: r.zincrby(k.words, -0.5, "like")),
    "the alphabet": ("the word index", lambda r, k: r.zrem(k.alphabet, "like")),
    "an end": ("sentence ends", lambda r, k: r.hset(k.ends, "like", 0)),
    "a lost ranking": ("ranked followers", lambda r, k: r.delete(k.ranked + "like")),
    "a needless ranking": ("ranked followers", lambda r, k: r.zadd(k.ranked + "we", {"like": -36})),
    "an initial": ("completion counts", lambda r, k: r.zincrby(k.initials + "l", -1, "like")),
    "a spelling": ("spellings", lambda r, k: r.zrem(k.spellings + "iphone", "iPhone")),
    "a lost bucket": ("runs of words", lambda r, k: r.delete(first(r, k.runs))),
    "a stray run": ("runs of words", lambda r, k: r.zadd(k.runs + "1", {"a b c ": 0})),
    "an author": ("the author index", lambda r, k: r.zadd(first(r, k.authors), {"999": 999})),
    "a total": ("totals", lambda r, k: r.hincrby(k.totals, "repeats", 1)),
    "the last id": ("totals", lambda r, k: r.hset(k.totals, "last_id", 3)),
    "lost totals": ("totals", lambda r, k: r.delete(k.totals)),
    "totals of another type": ("stray keys", lambda r, k: r.set(k.totals, 1)),
    "counts of another type": ("stray keys", lambda r, k: r.set(k.words, 1)),
    "a page of another type": ("stray keys", lambda r, k: r.set(k.sentences + "7", 1)),
    "an unknown key": ("stray keys", lambda r, k: r.set(k.base + "what", 1)),
    "an unreadable sentence": ("unreadable sentences", lambda r, k: r.hset(k.sentences + "0", "99", "[")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_found_and_repaired(real_store, model, damage):
    sound = whole(real_store, model)
    kind, spoil = DAMAGE[damage]
    spoil(real_store.client, real_store.keyspace.model(model.id))
    assert list(faults(real_store, model)) == [kind]
    assert kind in faults(real_store, model, repair=True)
    assert whole(real_store, model) == sound


@pytest.mark.usefixtures("anywhere")
def test_all_counts_are_rebuilt_from_the_sentences_alone(any_store):
    model = any_store.models.create("all")
    any_store.sentences.teach(model, VARIED, "ann")
    teach_conversations(any_store, model, [CONVERSATION] * 2)
    sound, keys = whole(any_store, model), any_store.keyspace.model(model.id)
    any_store.client.delete(*(keys.base + name for name in sound if not name.startswith("text:")))
    assert set(faults(any_store, model, repair=True)) == {kind.label for kind in KINDS.values()}
    assert whole(any_store, model) == sound


def meddle(store, model, monkeypatch, seed, writes, kinds=("teach", "forget", "recut")):
    """Writes to the model before the checker's reads and repairs, as another process might."""
    chance, calls, meddling = random.Random(seed), count(), False

    def write():
        kind, stored = chance.choice(kinds), list(store.sentences.records(model))
        if kind == "teach":
            store.sentences.teach(model, [random_line(chance), "我喜欢吃苹果"], "bob")
        elif kind == "forget":
            store.sentences.forget(model, str(chance.choice(stored)[0]))
        else:
            words = chance.choice([(), ("吃苹果",)])
            sum(store.sentences.recut(store.models.update(model, custom_words=words), stored))

    def after_a_write(action):
        def wrapped(*args, **options):
            nonlocal meddling
            if not meddling and chance.random() < 0.6 and next(calls) < writes:
                meddling = True
                write()
                meddling = False
            return action(*args, **options)

        return wrapped

    for owner, name in ((store, "together"), (store.client, "pipeline"), (store.client, "hmget")):
        monkeypatch.setattr(owner, name, after_a_write(getattr(owner, name)))


@pytest.mark.parametrize("seed", range(5))
def test_writes_during_a_check_raise_no_alarm(real_store, model, monkeypatch, seed):
    meddle(real_store, model, monkeypatch, seed, writes=40)
    assert not faults(real_store, model, repair=True)


def test_teaching_that_never_stops_does_not_keep_a_check_from_ending(real_store, model, monkeypatch):
    meddle(real_store, model, monkeypatch, 0, writes=float("inf"), kinds=["teach"])
    assert not faults(real_store, model)


@pytest.mark.parametrize("seed", range(5))
def test_a_repair_amid_writes_ends_in_exact_counts(real_store, model, monkeypatch, seed):
    keys = real_store.keyspace.model(model.id)
    real_store.client.delete(keys.followers + "like", keys.words, first(real_store.client, keys.runs))
    with monkeypatch.context() as patch:
        meddle(real_store, model, patch, seed, writes=40, kinds=["teach", "forget"])
        assert faults(real_store, model, repair=True)
    assert derived(real_store, model) == taught_afresh(real_store, texts(real_store, model))


def test_a_suspect_in_a_model_that_never_rests_is_not_judged(real_store, model, monkeypatch):
    keys, together = real_store.keyspace.model(model.id), real_store.together
    real_store.client.hset(keys.ends, "never", 1)
    monkeypatch.setattr(audit, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(
        real_store,
        "together",
        lambda *args, **options: real_store.sentences.teach(model, ["hi"], "bob") and together(*args, **options),
    )
    with pytest.raises(Busy):
        faults(real_store, model, repair=True)
    assert real_store.client.hexists(keys.ends, "never")


def test_a_model_deleted_during_a_repair_is_not_brought_back(real_store, model):
    checking = Audit(real_store, model, Inventory(real_store).keys[model.id], repair=True)
    with pytest.raises(NotFound):
        checking.run(lambda _: real_store.models.delete(model))
    assert list(dump(real_store)) == ["registry"]


def test_sentences_that_lost_their_model_are_recovered(real_store, model):
    real_store.client.hdel(real_store.keyspace.registry, "model:m")
    (orphan,) = Inventory(real_store).orphans()
    settle(real_store, orphan)
    recovered = real_store.models.get(orphan.name)
    assert (texts(real_store, recovered), recovered.public) == (VARIED, False)


def test_the_remains_of_a_deleted_model_are_swept(real_store, model):
    real_store.models.delete(model)
    real_store.client.rpush(real_store.keyspace.person("ann", model.id).messages, "left")
    assert Inventory(real_store).orphans() == [Orphan(model.id, has_sentences=False)]
    settle(real_store, Orphan(model.id, has_sentences=False))
    assert list(dump(real_store)) == ["registry"]


def test_a_model_that_is_being_made_restored_or_deleted_is_no_orphan(real_store, model):
    real_store.client.hset(real_store.keyspace.model("0" * 16).totals, "last_id", 0)
    real_store.staging.add("1" * 16)
    real_store.client.hset(real_store.keyspace.model("1" * 16).sentences + "0", 1, "[]")
    inventory = Inventory(real_store)
    real_store.models.delete(model)
    assert inventory.orphans() == []
