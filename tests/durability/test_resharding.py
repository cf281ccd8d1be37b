"""Real data in a slot that moves from one node of a real cluster to another."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.backup.saving import back_up
from core.settings import Settings
from core.store import Store
from core.store.checking.inventory import Inventory
from core.store.failures import REDIS_ERRORS, in_words
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from tests.fixtures.servers import running_cluster, wait_until
from tests.fixtures.stored import as_seen, derived, dump, faults, fill, random_lines, taught_afresh, texts

ANN = "visitor:ann"
# The rights that docs/deployment.md gives.
RIGHTS = "+@read +@write -@dangerous +eval +evalsha +info +select +command +asking"
CLUSTER_RIGHTS = "+cluster|slots +cluster|shards +cluster|nodes"


@pytest.fixture(scope="module")
def cluster():
    """Other tests rely on where the shared cluster's slots are."""
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def store(cluster):
    name = uuid.uuid4().hex
    for node in cluster.nodes:
        node.client.execute_command("ACL", "SETUSER", name, *f"on >pw ~{name}:* {RIGHTS} {CLUSTER_RIGHTS}".split())
    url = cluster.url.replace("//", f"//{name}:pw@")
    store = Store.open(Settings(redis_url=url, redis_cluster=True, key_prefix=name))
    with store.client:
        yield store


def assert_turned_away(*calls):
    for call in calls:
        with pytest.raises(REDIS_ERRORS) as failure:
            call()
        assert "moving its data" in str(in_words(failure.value))


def test_a_moving_model_takes_no_part_of_a_write_and_gives_no_wrong_answer(cluster, store):
    model = fill(store)
    before, totals = as_seen(store), store.counts.totals(model)
    first = next(iter(store.sentences.scan(model)))
    with cluster.moving_slot(store.keyspace.model(model.id).totals) as move:
        for count in (0, 100, 100_000):
            assert bool(move(count)) == bool(count)
            assert_turned_away(
                lambda: store.sentences.teach(model, ["We like tea"], ANN),
                lambda: store.sentences.forget(model, first.id),
                lambda: suggest(store, model, Query("We like ")),
            )
            assert store.counts.totals(model) == totals
    assert as_seen(store) == before
    store.sentences.teach(model, ["We like tea"], ANN)
    assert not faults(store, model)


def test_teaching_through_several_moves_counts_each_answered_sentence_once(cluster, store):
    model, taught = store.models.create("m"), random_lines(100)
    store.sentences.teach(model, taught, ANN)
    lines = random_lines(5000, seed=1)

    def teach():
        while lines:
            try:
                store.sentences.teach(model, [line := lines.pop()], ANN)
                taught.append(line)
            except REDIS_ERRORS:
                pass

    def wait_for_answers():
        so_far = len(taught)
        wait_until(lambda: len(taught) > so_far + 3)

    with ThreadPoolExecutor() as pool:
        teaching = pool.submit(teach)
        for _ in range(3):
            with cluster.moving_slot(store.keyspace.model(model.id).totals) as move:
                while move(5):
                    pass
            wait_for_answers()
        del lines[:-5]
        teaching.result()
    assert texts(store, model) == taught
    assert derived(store, model) == taught_afresh(store, taught)


def test_a_moving_person_keeps_their_messages_and_history_together(cluster, store):
    model = store.models.create("m")
    sent = [store.messages.send(model, ANN, text) for text in ("one", "two")]
    before = dump(store)
    with cluster.moving_slot(store.keyspace.person(ANN, model.id).messages) as move:
        assert move(1)
        assert_turned_away(
            lambda: store.messages.send(model, ANN, "three"), lambda: store.messages.delete(model, ANN, sent[0].id)
        )
    assert dump(store) == before


def test_no_scan_is_trusted_while_a_slot_moves(cluster, store, tmp_path):
    before, model = dump(store), store.models.create("m")
    store.messages.send(model, ANN, "hello")
    with cluster.moving_slot(store.keyspace.person(ANN, model.id).messages):
        assert_turned_away(
            lambda: back_up(store, Settings(), tmp_path / "backup"),
            lambda: Inventory(store),
            lambda: store.models.delete(model),
        )
    store.models.finish_deletions()
    assert not (tmp_path / "backup").exists()
    assert dump(store).keys() == before.keys()


def test_a_scan_notices_a_move_that_began_and_ended_within_it(cluster, store):
    scan = store.scan(store.keyspace.registry)
    next(scan)
    with cluster.moving_slot("any key"):
        pass
    assert_turned_away(lambda: list(scan))
