import itertools
import random

import pytest

from core.errors import Conflict, Invalid, NotFound, TooLarge
from core.store import records, sentences
from core.store.sentences import MAX_BATCH
from core.store.tally import FEW_FOLLOWERS
from core.text.cut import Cut
from tests.fixtures.stored import VARIED, derived, dump, random_lines, taught_afresh, texts


def test_sentences_keep_their_order_and_their_authors(any_store, model):
    lines = random_lines(300)
    ids = any_store.sentences.teach(model, lines[:200], "ann") + any_store.sentences.teach(model, lines[200:], "bob")
    assert [(each.id, each.text) for each in any_store.sentences.scan(model)] == list(zip(ids, lines, strict=True))
    assert [each.id for each in any_store.sentences.by_author(model, "ann", 1, 3)] == ids[198:195:-1]
    assert any_store.sentences.count_by(model, "bob") == 100


@pytest.mark.parametrize(
    ("batch", "refusal", "cause"),
    [
        (["fine", " "], Invalid, "Sentence 2: The text is empty"),
        (["fine", "x" * 1001], TooLarge, "Sentence 2: The text has 1001"),
        (["fine", "a\0b"], Invalid, "U\\+0000"),
        (["fine"] * (MAX_BATCH + 1), TooLarge, "at most"),
    ],
)
def test_a_batch_with_a_fault_teaches_nothing(any_store, model, batch, refusal, cause):
    before = dump(any_store)
    with pytest.raises(refusal, match=cause):
        any_store.sentences.teach(model, batch, "ann")
    assert dump(any_store) == before


def test_forgetting_in_any_order_passes_back_through_the_same_counts(any_store, model):
    taught = dict(zip(any_store.sentences.teach(model, VARIED, "ann"), VARIED, strict=True))
    for step, id in enumerate(random.Random(1).sample(list(taught), len(taught))):
        any_store.sentences.forget(model, id)
        del taught[id]
        if step % 8 == 0:
            assert derived(any_store, model) == taught_afresh(any_store, list(taught.values()))
    assert list(dump(any_store, any_store.keyspace.model(model.id).base)) == ["totals"]
    assert derived(any_store, model) == {"totals": {}}


def test_followers_are_ranked_only_while_they_are_many(any_store, model):
    any_store.sentences.teach(model, VARIED[:FEW_FOLLOWERS], "ann")
    few = derived(any_store, model)
    (id,) = any_store.sentences.teach(model, [VARIED[FEW_FOLLOWERS]], "ann")
    assert len(derived(any_store, model)["rank:like"]) == FEW_FOLLOWERS + 1
    any_store.sentences.forget(model, id)
    assert derived(any_store, model) == few
    assert "rank:like" not in few


def test_forgetting_undoes_what_an_earlier_tokeniser_counted(any_store, model, monkeypatch):
    any_store.sentences.teach(model, ["我喜欢吃香蕉"], "ann")
    before = derived(any_store, model)
    with monkeypatch.context() as patch:
        patch.setattr(records, "cut_line", lambda line, _: Cut(" ".join(line), []))
        (id,) = any_store.sentences.teach(model, ["我喜欢吃苹果"], "ann")
    assert any_store.counts.followers(model, "喜").words == [("欢", 1)]
    any_store.sentences.forget(model, id)
    assert derived(any_store, model) == before


@pytest.mark.parametrize("id", ["0", "2", "-1", "١", "1.0", "", "9" * 30])
def test_a_sentence_that_is_not_there_is_not_found(any_store, model, id):
    any_store.sentences.teach(model, ["hello"], "ann")
    with pytest.raises(NotFound):
        any_store.sentences.forget(model, id)
    assert texts(any_store, model) == ["hello"]


def test_an_author_forgets_only_their_own_and_its_id_is_never_used_again(any_store, model):
    (id,) = any_store.sentences.teach(model, ["hello"], "ann")
    with pytest.raises(NotFound):
        any_store.sentences.forget(model, id, "bob")
    any_store.sentences.forget(model, id, "ann")
    assert any_store.sentences.teach(model, ["hello"], "ann") != [id]


def test_two_who_forget_one_sentence_take_it_away_once(any_store, model):
    any_store.sentences.teach(model, ["good day", "good day", "good night"], "ann")
    first, _, last = any_store.sentences.records(model)
    assert sum(any_store.sentences.remove(model, [first])) == 1
    assert sum(any_store.sentences.remove(model, [first, last])) == 1
    assert derived(any_store, model) == taught_afresh(any_store, ["good day"])


def test_a_repeated_request_counts_once_for_each_author(any_store, model):
    lines = random_lines(150)
    ids = any_store.sentences.teach(model, lines, "ann", once="k")
    assert any_store.sentences.teach(model, lines, "ann", once="k") == ids
    any_store.sentences.teach(model, ["hello"], "bob", once="k")
    with pytest.raises(Conflict, match="different text"):
        any_store.sentences.teach(model, ["hello"], "ann", once="k")
    assert texts(any_store, model) == [*lines, "hello"]


@pytest.mark.parametrize("applied", [False, True], ids=["request lost", "reply lost"])
def test_a_batch_that_was_cut_short_is_finished_by_its_retry(any_store, model, monkeypatch, applied):
    lines, apply_writes = random_lines(400), sentences.apply_writes

    def failing(database, model, writes):
        first, *_ = apply_writes(database, model, itertools.islice(writes, 1 + applied))
        yield first
        raise ConnectionError

    with monkeypatch.context() as patch:
        patch.setattr(sentences, "apply_writes", failing)
        with pytest.raises(ConnectionError):
            any_store.sentences.teach(model, lines, "ann", once="k")
    assert 0 < len(texts(any_store, model)) < len(lines)
    any_store.sentences.teach(model, ["in between"], "bob")
    ids = any_store.sentences.teach(model, lines, "ann", once="k")
    stored = {each.id: each.text for each in any_store.sentences.scan(model)}
    assert [stored[id] for id in ids] == lines
    assert derived(any_store, model) == taught_afresh(any_store, [*lines, "in between"])


def test_a_recut_keeps_the_sentences_and_counts_them_by_the_new_words(any_store, model):
    any_store.sentences.teach(model, ["我用下文助手聊天", "你好"], "ann")
    before, counts = list(any_store.sentences.scan(model)), derived(any_store, model)
    worded = any_store.models.update(model, custom_words=("下文助手",))
    assert sum(any_store.sentences.recut(worded, any_store.sentences.records(model))) == 1
    assert any_store.counts.followers(model, "下文助手").words == [("聊天", 1)]
    assert list(any_store.sentences.scan(model)) == before
    sum(any_store.sentences.recut(model, any_store.sentences.records(model)))
    assert derived(any_store, model) == counts


def test_a_recut_does_not_bring_back_a_sentence_forgotten_meanwhile(any_store, model):
    (id,) = any_store.sentences.teach(model, ["我用下文助手聊天"], "ann")
    read = list(any_store.sentences.records(model))
    any_store.sentences.forget(model, id)
    assert sum(any_store.sentences.recut(any_store.models.update(model, custom_words=("下文助手",)), read)) == 0
    assert derived(any_store, model) == {"totals": {}}
