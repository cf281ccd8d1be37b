import zlib

import msgspec
import pytest
import redis

from core.errors import Conflict, Invalid, NotFound
from core.importing import jobs
from core.models.exporting import bigram_csv
from core.models.starter import install_starter
from core.store.imports import Import, State

LINES = [f"order {number} has shipped" for number in range(620)]  # more than one block
OTHERS = ["谢谢您的等待", "order one has shipped"]


@pytest.fixture
def imports(any_store, model):
    return lambda: any_store.imports.all(model)


def test_several_files_are_one_import(learn, imports, texts):
    learn(OTHERS, ["", "and a third"])
    (record,) = imports()
    assert (record.name, record.state, record.done) == ("0.txt, 1.txt", State.DONE, 3)
    assert record.parts[1].skipped == {"empty": 1}
    assert texts() == [*OTHERS, "and a third"]


def test_a_fault_in_the_last_file_teaches_nothing(learn, imports, texts):
    with pytest.raises(Invalid, match=r"1\.txt"):
        learn(OTHERS, ["fine", "a \0 byte"])
    assert (imports(), texts()) == ([], [])


def test_only_files_that_are_new_are_taught(learn, texts):
    first = learn(OTHERS)
    again = learn(["new"], OTHERS, ["new"])
    assert [(repeat.part.name, repeat.earlier and repeat.earlier.id) for repeat in again.repeats] == [
        ("1.txt", first.record.id),
        ("2.txt", None),
    ]
    assert learn(OTHERS).record is None
    assert texts() == [*OTHERS, "new"]


def test_force_teaches_again_but_a_retry_of_it_does_not(learn, texts):
    learn(OTHERS)
    for _ in range(2):
        learn(OTHERS, force=True, once="one click")
    assert texts() == OTHERS * 2


def test_of_two_who_start_on_one_file_only_one_teaches_it(importing, texts):
    with importing(OTHERS) as (_, first), importing(OTHERS) as (_, second):
        list(first)
        with pytest.raises(Conflict):
            list(second)
    assert texts() == OTHERS


@pytest.mark.parametrize("steps", [0, 3, 11])
@pytest.mark.parametrize("by", ["id", "files"])
def test_an_interrupted_import_resumes_with_no_line_twice(any_store, model, learn, imports, texts, steps, by):
    learn(OTHERS, LINES, steps=steps)
    (record,) = imports()
    assert (record.state, record.done) == (State.INTERRUPTED, len(texts()))
    if by == "id":
        list(jobs.resume(any_store, model, record.id))
    else:
        assert learn(LINES, OTHERS).resumes
    assert texts() == OTHERS + LINES
    assert [record.state for record in imports()] == [State.DONE]
    assert not any_store.client.exists(any_store.keyspace.model(model.id).queue + record.id)


@pytest.mark.parametrize("lost", [0, len(LINES)], ids=["start", "end"])
def test_a_queue_that_lacks_a_part_is_not_resumed_without_the_files(any_store, model, learn, texts, lost):
    id = learn(LINES, steps=1).record.id
    any_store.client.hdel(any_store.keyspace.model(model.id).queue + id, lost)
    with pytest.raises(Conflict, match="same files again"):
        next(jobs.resume(any_store, model, id))
    learn(LINES)
    assert texts() == LINES


def test_cancelling_fences_the_process_even_after_a_resume(any_store, model, importing, imports, texts):
    with importing(LINES) as (planned, steps):
        next(steps), next(steps)
        assert imports()[0].state is State.RUNNING
        assert jobs.cancel(any_store, model, planned.record.id).state is State.CANCELLED
        resumed = jobs.resume(any_store, model, planned.record.id)
        next(resumed)
        with pytest.raises(Conflict, match="cancelled"):
            list(steps)
    assert imports()[0].state is State.RUNNING
    list(resumed)
    assert texts() == LINES


def test_undo_takes_back_the_import_and_nothing_taught_in_its_midst(any_store, model, importing, imports, texts):
    with importing(LINES) as (planned, steps):
        next(steps), next(steps)
        any_store.sentences.teach(model, OTHERS, "owner")
        list(steps)
    list(jobs.undo(any_store, model, planned.record.id))
    reference = any_store.models.create("reference")
    any_store.sentences.teach(reference, OTHERS, "owner")
    assert (texts(), imports()) == (OTHERS, [])
    assert list(bigram_csv(any_store, model)) == list(bigram_csv(any_store, reference))


def test_undo_stops_an_import_that_is_about_to_write(any_store, model, importing, learn, texts):
    with importing(LINES) as (planned, steps):
        next(steps)
        list(jobs.undo(any_store, model, planned.record.id))
        with pytest.raises(Conflict):
            list(steps)
    assert texts() == []
    assert not any_store.client.exists(any_store.keyspace.model(model.id).queue + planned.record.id)
    learn(LINES, steps=1)
    assert texts()


def test_an_undo_that_was_cut_short_is_finished_and_not_resumed(any_store, model, learn, imports, texts):
    id = learn(LINES).record.id
    steps = jobs.undo(any_store, model, id)
    next(steps), next(steps), steps.close()
    assert imports()[0].state is State.PARTLY_UNDONE
    with pytest.raises(Conflict, match="partly undone"):
        next(jobs.resume(any_store, model, id))
    list(jobs.undo(any_store, model, id))
    assert (texts(), imports()) == ([], [])


def test_the_cause_of_an_interruption_is_kept(importing, imports):
    with importing(LINES) as (_, steps):
        next(steps)
        with pytest.raises(redis.OutOfMemoryError):
            steps.throw(redis.OutOfMemoryError())
    (record,) = imports()
    assert record.state is State.INTERRUPTED
    assert "out of memory" in record.problem[0]


def test_deleting_the_model_stops_its_import_and_leaves_no_key(any_store, model, importing):
    with importing(LINES) as (_, steps):
        next(steps)
        any_store.models.delete(model)
        with pytest.raises((NotFound, Conflict)):
            list(steps)
    assert any_store.client.keys(f"*{model.id}*") == []


def test_a_record_can_be_put_back_in_another_model(any_store, learn, imports):
    learn(LINES, steps=2)
    record = msgspec.json.decode(msgspec.json.encode(imports()[0]), type=Import)
    other = any_store.models.create("restored")
    any_store.imports.put(other, record)
    (restored,) = any_store.imports.all(other)
    assert msgspec.structs.replace(restored, token=record.token) == record
    with pytest.raises(Conflict, match="same files again"):
        next(jobs.resume(any_store, other, record.id))


def test_the_starter_text_is_an_import_that_stays_undone(any_store):
    install_starter(any_store, OTHERS)
    default = any_store.models.get("default")
    (record,) = any_store.imports.all(default)
    assert (record.state, record.total) == (State.DONE, 2)
    list(jobs.undo(any_store, default, record.id))
    install_starter(any_store, OTHERS)
    assert any_store.counts.totals(default) == (0, 0, 0, 0)


def test_a_sentence_removed_from_an_unfinished_import_leaves_its_queue_too(importing, any_store, model, texts):
    with importing(LINES) as (planned, steps):
        next(steps), next(steps)
        jobs.cancel(any_store, model, planned.record.id)
    any_store.sentences.forget(model, next(any_store.sentences.scan(model)).id)
    blocks = any_store.client.hvals(any_store.keyspace.model(model.id).queue + planned.record.id)
    queued = b"".join(zlib.decompress(block) for block in blocks if block).decode()
    assert LINES[1] in queued
    assert LINES[0] not in queued
    list(jobs.resume(any_store, model, planned.record.id))
    assert texts() == LINES[1:]
