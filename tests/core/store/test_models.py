import pytest
import redis

from core.access.keys import make_key
from core.errors import Conflict, Invalid, NotFound
from core.settings import Settings
from core.store import Store
from core.store.installation import FORMAT_VERSION
from tests.fixtures.stored import VARIED, derived, dump, texts


def use(store, model):
    store.sentences.teach(model, VARIED, "ann", once="k")
    store.messages.send(model, "ann", "hello there", once="k")
    store.messages.hide(model, "bob", "there")


@pytest.mark.parametrize("name", ["", "a b", "{a}", "*", "a:b", ".a", "a\n", "a" * 65])
def test_a_name_that_is_not_a_plain_word_is_refused(any_store, name):
    with pytest.raises(Invalid):
        any_store.models.create(name)
    with pytest.raises(NotFound):
        any_store.models.get(name)


def test_a_name_is_taken_once(any_store, model):
    before = dump(any_store)
    with pytest.raises(Conflict):
        any_store.models.create("m")
    assert dump(any_store) == before


def test_two_changes_from_one_reading_both_hold(any_store, model):
    any_store.models.update(model, public=True)
    any_store.models.update(model, blocked=("x",))
    assert (any_store.models.get("m").public, any_store.models.get("m").blocked) == (True, ("x",))


def test_deleting_a_model_leaves_no_key_of_it_and_every_key_of_the_others(any_store, model):
    use(any_store, model)
    before = dump(any_store)
    other = any_store.models.create("other")
    use(any_store, other)
    any_store.models.delete(other)
    assert dump(any_store) == before


def test_a_new_model_of_the_same_name_inherits_nothing_even_from_late_writers(any_store, model):
    use(any_store, model)
    any_store.models.delete(model)
    new = any_store.models.create("m")
    before = dump(any_store)
    for late_write in (
        lambda: any_store.sentences.teach(model, ["late"], "ann"),
        lambda: any_store.messages.send(model, "ann", "late", once="again"),
        lambda: any_store.messages.hide(model, "ann", "late"),
        lambda: any_store.models.update(model, public=True),
        lambda: any_store.models.delete(model),
    ):
        with pytest.raises(NotFound):
            late_write()
    assert dump(any_store) == before
    assert (derived(any_store, new), any_store.messages.all(new, "ann")) == ({"totals": {}}, [])


def test_a_deletion_that_was_cut_short_is_finished_at_the_next_start(real_store, real_redis_url, monkeypatch):
    before = dump(real_store)
    model = real_store.models.create("m")
    use(real_store, model)
    monkeypatch.setattr(real_store.client, "unlink", lambda *keys: real_store.client.execute_command("NOSUCH"))
    with pytest.raises(redis.ResponseError):
        real_store.models.delete(model)
    assert real_store.models.all() == []
    assert dump(real_store) != before
    Store.open(Settings(redis_url=real_redis_url, key_prefix=real_store.keyspace.prefix)).client.close()
    assert dump(real_store) == before


def test_stores_with_other_prefixes_share_nothing(any_store, model):
    keys_before = set(any_store.client.keys())
    neighbour = Store(any_store.client, any_store.keyspace.prefix + ":2")
    theirs = neighbour.models.create("m")
    use(neighbour, theirs)
    assert all(key.decode().startswith(neighbour.keyspace.prefix) for key in set(any_store.client.keys()) - keys_before)
    assert texts(any_store, model) == []
    before = dump(neighbour)
    any_store.forget_person("ann")
    any_store.models.delete(model)
    assert dump(neighbour) == before


def test_data_in_a_newer_format_is_refused_untouched(any_store, model):
    any_store.client.hset(any_store.keyspace.registry, "format", FORMAT_VERSION + 1)
    before = dump(any_store)
    with pytest.raises(Conflict, match="Upgrade Xiawen"):
        Store(any_store.client, any_store.keyspace.prefix)
    assert dump(any_store) == before


def test_deleting_a_model_takes_its_access_keys_and_leaves_the_others(any_store, model):
    other = any_store.models.create("other")
    _, kept = (make_key(any_store, each, "invitation") for each in (model, other))
    any_store.models.delete(model)
    assert (any_store.access_keys.of(model.id), any_store.access_keys.of(other.id)) == ([], [kept])
