import pytest

from core.errors import Invalid, NotFound, TooLarge
from core.models import moderation
from core.models.rebuilding import rebuild, unfinished_rebuild

NAME = "星云小盒"


def followers(store, model, word):
    return dict(store.counts.followers(model, word).words)


def test_search_goes_newest_first_in_bounded_steps(any_store, model, monkeypatch):
    monkeypatch.setattr(moderation, "_IDS_A_STEP", 10)
    lines = ["I don’t KNOW", *["other"] * 25, "ｉ don't know yet", "I don't know why"]
    any_store.sentences.teach(model, lines, "owner")
    steps, before = [], None
    while not steps or before:
        sentences, before = moderation.search(any_store, model, "i  don't know", before, limit=1)
        steps.append([sentence.id for sentence in sentences])
    assert steps == [["28"], ["27"], [], ["1"]]


def test_a_word_is_listed_once_whatever_its_case(any_store, model):
    moderation.edit_words(any_store, model, "blocked", moderation.parse_words(["Damn，糟糕, damn,"]))
    assert moderation.edit_words(any_store, model, "blocked", remove=["DAMN"]).blocked == ("糟糕",)
    with pytest.raises(NotFound):
        moderation.edit_words(any_store, model, "blocked", remove=["damn"])


@pytest.mark.parametrize("text", ["", " , ", "two words", "x" * 41, "\u200b"])
def test_what_is_no_word_is_refused(text):
    with pytest.raises(Invalid):
        moderation.parse_words([text])


def test_a_list_past_its_limit_is_refused_with_no_rebuild(any_store, model):
    words = [f"word{number}" for number in range(moderation.MAX_WORDS + 1)]
    with pytest.raises(TooLarge):
        next(moderation.change_custom_words(any_store, model, words, []))
    assert (any_store.models.get(model.name).custom_words, unfinished_rebuild(any_store, model)) == ((), None)


def test_a_custom_word_is_counted_whole_until_it_is_removed(any_store, model):
    any_store.sentences.teach(model, [f"请重启{NAME}"], "owner")
    before = followers(any_store, model, "重启")
    list(moderation.change_custom_words(any_store, model, [NAME], []))
    assert followers(any_store, model, "重启") == {NAME: 1} != before
    list(moderation.change_custom_words(any_store, any_store.models.get(model.name), [], [NAME]))
    assert followers(any_store, model, "重启") == before


def test_a_rebuild_that_was_cut_short_shows_and_goes_on(any_store, model, monkeypatch):
    monkeypatch.setattr("core.models.rebuilding._STEP_IDS", 2)
    any_store.sentences.teach(model, [f"请重启{NAME}"] * 5, "owner")
    steps = moderation.change_custom_words(any_store, model, [NAME], [])
    next(steps), next(steps)
    assert sum(followers(any_store, model, "重启").values()) == 5  # in service
    steps.close()
    assert unfinished_rebuild(any_store, model) == ((2, 5), False)
    assert [progress.done for progress in rebuild(any_store, model)] == [2, 4, 5]
    assert (followers(any_store, model, "重启"), unfinished_rebuild(any_store, model)) == ({NAME: 5}, None)


def test_an_import_takes_up_a_custom_word_that_is_added_while_it_runs(any_store, model, importing):
    with importing([f"请重启{NAME}"] * 120) as (_, steps):
        next(steps)
        list(moderation.change_custom_words(any_store, model, [NAME], []))
        list(steps)
    assert followers(any_store, model, "重启") == {NAME: 120}


def test_every_copy_of_a_sentence_is_forgotten_and_no_other(any_store, model, importing):
    with importing(["buy now", "buy later", "buy now"]) as (_, steps):
        list(steps)
    (id,) = any_store.sentences.teach(model, ["buy now"], "somebody")
    assert sum(moderation.forget_copies(any_store, model, int(id))) == 3
    assert followers(any_store, model, "buy") == {"later": 1}
    for gone in (int(id), 0, 10**30):
        with pytest.raises(NotFound):
            list(moderation.forget_copies(any_store, model, gone))
