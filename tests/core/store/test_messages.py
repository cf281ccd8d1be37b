import pytest

from core.errors import Conflict, Invalid, NotFound, TooLarge
from core.store import messages
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from tests.fixtures.stored import derived, dump, texts


def offered(store, model, person):
    return [each.text for each in suggest(store, model, Query("meet me at zq", person))]


def history(store, model, person="ann"):
    return store.messages.personal(model, person)[0].decode()


def test_a_message_shapes_its_senders_suggestions_alone(any_store, model):
    sent = any_store.messages.send(model, "ann", "meet me at  zqville")
    assert any_store.messages.all(model, "ann") == [sent]
    assert sent.text == "meet me at zqville"
    assert any("ville" in text for text in offered(any_store, model, "ann"))
    assert not any("ville" in text for text in offered(any_store, model, "bob"))
    assert derived(any_store, model) == {"totals": {}}
    with pytest.raises(NotFound):
        any_store.messages.delete(model, "bob", sent.id)


def test_deleting_a_message_leaves_all_as_if_it_was_never_sent(any_store, model):
    states, sent = [], []
    for text in ("one", "two", "one"):
        states.append(dump(any_store))
        sent.append(any_store.messages.send(model, "ann", text))
    while sent:
        any_store.messages.delete(model, "ann", sent.pop().id)
        assert dump(any_store) == states.pop()


def test_an_unlearned_message_stays_and_shapes_nothing(any_store, model):
    sent = [any_store.messages.send(model, "ann", text) for text in ("first", "middle", "last")]
    any_store.messages.send(model, "ann", "unheard", learn=False)
    any_store.messages.unlearn(model, "ann", sent[1].id)
    assert [each.learned for each in any_store.messages.all(model, "ann")] == [True, False, True, False]
    assert [word for word in ("first", "middle", "last", "unheard") if word in history(any_store, model)] == [
        "first",
        "last",
    ]


def test_a_repeated_send_counts_once(any_store, model):
    ids = {any_store.messages.send(model, "ann", "hello", once="k").id for _ in range(2)}
    with pytest.raises(Conflict, match="different text"):
        any_store.messages.send(model, "ann", "other", once="k")
    assert [each.id for each in any_store.messages.all(model, "ann")] == list(ids)
    assert history(any_store, model).count("hello") == 1


def test_the_oldest_message_goes_with_what_it_taught(any_store, model, monkeypatch):
    monkeypatch.setattr(messages, "MAX_MESSAGES", 3)
    for text in ("oldest", "two", "three", "four"):
        any_store.messages.send(model, "ann", text)
    assert [each.text for each in any_store.messages.all(model, "ann")] == ["two", "three", "four"]
    assert "oldest" not in history(any_store, model)


def test_history_is_bounded_and_keeps_whole_lines(any_store, model):
    sent = [any_store.messages.send(model, "ann", "天气很好" * 250) for _ in range(15)]
    kept = history(any_store, model)
    assert len(kept.encode()) <= messages.MAX_HISTORY_BYTES
    ids = [line.split()[0] for line in kept.split("\n")[1:]]
    assert kept.startswith("\n")
    assert 1 < len(ids) < len(sent)
    assert ids == [each.id for each in sent[-len(ids) :]]


def test_a_hidden_suggestion_is_kept_from_that_person_until_they_bring_it_back(any_store, model):
    any_store.sentences.teach(model, ["meet me at zqville"], "owner")
    before, usual = dump(any_store), offered(any_store, model, "ann")
    for _ in range(2):
        any_store.messages.hide(model, "ann", "zqville")
    assert any_store.messages.hidden(model, "ann") == ["zqville"]
    assert offered(any_store, model, "ann") != usual == offered(any_store, model, "bob")
    any_store.messages.unhide(model, "ann", "zqville")
    assert dump(any_store) == before


def test_hidden_suggestions_are_bounded(any_store, model, monkeypatch):
    monkeypatch.setattr(messages, "MAX_HIDDEN", 2)
    for text in ("one", "two"):
        any_store.messages.hide(model, "ann", text)
    with pytest.raises(Invalid, match="at most 2"):
        any_store.messages.hide(model, "ann", "three")
    with pytest.raises(TooLarge):
        any_store.messages.hide(model, "ann", "x" * 201)
    assert any_store.messages.hidden(model, "ann") == ["one", "two"]


def test_forgetting_a_person_clears_them_from_every_model_and_spares_the_rest(any_store, model):
    models = [model, any_store.models.create("other")]

    def take_part(person, sentences):
        for each in models:
            any_store.sentences.teach(each, [f"{person} is here"] * sentences, person)
            any_store.messages.send(each, person, "hello")
            any_store.messages.hide(each, person, "here")

    take_part("bob", 1)
    keys, counts = set(dump(any_store)), derived(any_store, model)
    take_part("ann", 130)
    any_store.forget_person("ann")
    assert set(dump(any_store)) == keys
    assert [derived(any_store, each) for each in models] == [counts, counts]
    assert texts(any_store, model) == ["bob is here"]
