"""Everything on a real Redis Cluster of three nodes."""

import uuid

import pytest

from core.backup.saving import back_up
from core.importing import jobs
from core.models.conversations import teach_conversations
from core.models.starter import install_starter
from core.settings import Settings
from core.store import Store
from core.store.checking.inventory import Inventory
from core.store.failures import REDIS_ERRORS
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from tests.fixtures.servers import wait_until
from tests.fixtures.stored import (
    CONVERSATION,
    as_seen,
    dump,
    faults,
    fill,
    importing,
    random_lines,
    restore_file,
    texts,
)
from tests.fixtures.web import FEW_STARTER_LINES


@pytest.fixture
def settings(cluster):
    return Settings(redis_url=cluster.url, redis_cluster=True, key_prefix=uuid.uuid4().hex)


@pytest.fixture
def store(settings):
    store = Store.open(settings)
    with store.client:
        yield store


def nodes_with(cluster, pattern):
    return [index for index, node in enumerate(cluster.nodes) if node.client.keys(pattern)]


def models_on_every_node(cluster, store):
    """By the number of their node."""
    models = {}
    while len(models) < len(cluster.nodes):
        model = store.models.create(f"m{uuid.uuid4().hex}")
        (node,) = nodes_with(cluster, store.keyspace.model(model.id).totals)
        if models.setdefault(node, model) != model:
            store.models.delete(model)
    return models


def test_models_and_visitors_spread_over_the_nodes_and_are_deleted_from_all(cluster, store):
    before, models = dump(store), models_on_every_node(cluster, store)
    for node, model in models.items():
        store.sentences.teach(model, random_lines(30), "ann")
        for person in range(12):
            store.messages.send(model, f"visitor:{person}", "hello", once="k")
        assert [nodes_with(cluster, pattern) for pattern in store.keyspace.patterns(model.id)] == [[node], [0, 1, 2]]
    for model in models.values():
        store.models.delete(model)
    assert dump(store) == before


def test_conversations_are_taught_found_and_forgotten(store):
    model, context = store.models.create("desk"), tuple(CONVERSATION[:1])
    ids = teach_conversations(store, model, [CONVERSATION] * 2)
    assert suggest(store, model, Query("", context=context))[0].text == CONVERSATION[1].text
    assert faults(store, model) == {}
    for id in ids:
        store.sentences.forget_conversation(model, id)
    assert list(dump(store, store.keyspace.model(model.id).base)) == ["totals"]


def test_the_app_teaches_suggests_and_forgets(store, owner, visitor):
    api = "/api/models/default"

    def offered(client):
        return str(client.post(f"{api}/suggest", json={"text": "meet me at "}).json["suggestions"])

    (id,) = visitor.post(f"{api}/sentences", json={"sentences": ["meet me at zqville"]}).json["ids"]
    assert visitor.post(f"{api}/messages", json={"text": "meet me at xkburg"}).status_code == 200
    assert ["zqville" in offered(owner), "xkburg" in offered(owner), "xkburg" in offered(visitor)] == [
        True,
        False,
        True,
    ]
    for page in ("/healthz", "/", "/teach", "/skipgrams", "/explore", "/models", f"{api}/bigrams?word=at"):
        assert owner.get(page).status_code == 200
    assert visitor.delete(f"{api}/sentences/{id}").status_code == visitor.delete("/api/me").status_code == 200
    assert "zqville" not in offered(visitor)
    assert "xkburg" not in offered(visitor)
    assert owner.delete(api).status_code == 200
    assert Inventory(store).orphans() == []


def test_a_backup_moves_onto_the_cluster_and_off_it(store, real_store, tmp_path):
    fill(real_store)
    back_up(real_store, Settings(), tmp_path / "on")
    install_starter(store, FEW_STARTER_LINES)
    restore_file(store, tmp_path / "on")
    assert as_seen(store) == as_seen(real_store)
    back_up(store, Settings(), tmp_path / "off")
    single = Store(real_store.client, uuid.uuid4().hex)
    restore_file(single, tmp_path / "off")
    assert as_seen(single) == as_seen(real_store)


def test_a_fault_is_found_and_repaired(store):
    model = fill(store)
    keys = store.keyspace.model(model.id)
    store.client.delete(keys.followers + "like")
    store.client.set(keys.words, 1)
    assert set(faults(store, model, repair=True)) == {"pair counts", "word counts", "stray keys"}
    assert not faults(store, model)


def test_an_import_whose_node_is_killed_resumes_with_no_line_twice_and_can_be_undone(cluster, store):
    model, lines = models_on_every_node(cluster, store)[1], random_lines(800)
    with importing(store, model, lines) as (id, steps):
        next(steps), next(steps)
        cluster.nodes[1].kill()
        with pytest.raises(REDIS_ERRORS):
            list(steps)
    cluster.restart_node(1)
    list(jobs.resume(store, model, id))
    assert texts(store, model) == lines
    list(jobs.undo(store, model, id))
    assert (texts(store, model), store.imports.all(model), faults(store, model)) == ([], [], {})


def test_a_node_restarted_under_traffic_loses_nothing(cluster, store, settings, writers):
    install_starter(store, FEW_STARTER_LINES)
    names = [model.name for model in models_on_every_node(cluster, store).values()]
    processes = [writers.start(settings, names) for _ in range(2)]

    def wait_for_answers():
        so_far = [writers.answered(process) for process in processes]
        wait_until(lambda: all(writers.answered(each) > n + 20 for each, n in zip(processes, so_far, strict=True)))

    (with_registry,) = nodes_with(cluster, store.keyspace.registry)
    for node in (with_registry, (with_registry + 1) % 3):
        wait_for_answers()
        cluster.restart_node(node)
    wait_for_answers()
    for process in processes:
        writers.kill(process)
    writers.assert_nothing_lost(store)
