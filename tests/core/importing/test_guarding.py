import pytest

from core.importing import jobs
from core.models.origins import NEAR_LINES
from core.models.starter import TEXTBOOK
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from tests.fixtures.stored import derived, dump, faults, taught_afresh

PRIVATE = "Your parcel is at 42 Larchmere Street"


def filler(count):
    return [f"{'very ' * (number % 7)}good {'day ' * (number % 5)}to you" for number in range(count)]


@pytest.fixture
def offered(any_store, model):
    return lambda text: " ".join(each.text for each in suggest(any_store, model, Query(text)))


def test_lines_of_ordinary_words_are_offered_as_they_are(learn, offered, any_store, model):
    lines = [*TEXTBOOK, "Thanks for waiting, I'll check that on Monday.", "我先帮您查一下"]
    planned = learn(lines)
    assert jobs.count_guarded(any_store, model, planned.record.id) == 0
    assert derived(any_store, model) == taught_afresh(any_store, lines)


@pytest.mark.parametrize("start", [0, NEAR_LINES - 2, NEAR_LINES - 1])
def test_lines_near_each_other_count_once_wherever_they_fall(learn, offered, start):
    learn([*filler(start), PRIVATE, PRIVATE, *filler(5), PRIVATE])
    assert "parcel" not in offered("Your ")
    assert "42" not in offered("Your parcel is at ")


def test_three_lines_far_apart_agree(learn, offered):
    learn([PRIVATE, *filler(2 * NEAR_LINES)] * 3)
    assert "Larchmere" in offered("Your parcel is at 42 ")


def test_a_file_does_not_vouch_for_itself_when_it_is_taught_again(learn, offered):
    for more in range(3):
        learn([PRIVATE, *filler(more)], force=True)
    assert "parcel" not in offered("Your ")


def test_approving_gives_the_counts_of_sentences_taught_one_by_one(learn, offered, any_store, model):
    lines = [PRIVATE, *filler(3)]
    id = learn(lines).record.id
    list(jobs.approve(any_store, model, id))
    assert any_store.imports.get(model, id).approved
    assert derived(any_store, model) == taught_afresh(any_store, lines)
    assert "Larchmere" in offered("Your parcel is at 42 ")


def test_an_undo_leaves_nothing_of_the_guard(learn, any_store, model):
    id = learn([PRIVATE, "已为您修改地址为青桐路628弄5号", *filler(30)] * 3).record.id
    assert faults(any_store, model) == {}
    list(jobs.undo(any_store, model, id))
    assert set(dump(any_store, any_store.keyspace.model(model.id).base)) == {"totals", f"ledger:{id}"}
