"""Sentences, which shape everyone's suggestions."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from core.store.sentences import MAX_BATCH
from web.access import Right, current_caller, current_model, current_store, teach_for
from web.api.operations import Done, ForUser, Input, Line, Offset, PageSize, User, acting_person, operation

blueprint = Blueprint("api_sentences", __name__, url_prefix="/api/models/<model>/sentences")

_MAX_BODY_BYTES = 12 * 2**20  # A full batch of emoji, each written as two JSON escapes.


class NewSentences(Input):
    sentences: Annotated[
        list[Line], Meta(min_length=1, max_length=MAX_BATCH, description="Each has at most 1,000 characters.")
    ]
    user: User | None = None


class Taught(Struct):
    ids: Annotated[list[str], Meta(description="In the order given.")]


class SentenceQuery(ForUser):
    offset: Offset = 0
    limit: PageSize = 100


class Sentence(Struct):
    id: str
    text: str


class Sentences(Struct):
    total: Annotated[int, Meta(description="How many there are, on all pages.")]
    sentences: Annotated[list[Sentence], Meta(description="Newest first.")]


@operation(blueprint, "POST", "", Right.TEACH, max_body=_MAX_BODY_BYTES, example={"sentences": ["我喜欢吃芒果"]})
def teach_sentences(body: NewSentences) -> Taught:
    """Teach sentences

    They shape everyone's suggestions, and a repeated one counts each time; a visitor's repeats cannot outweigh what the
    model knows well. If one is refused, none is taught.
    """
    return Taught(teach_for(acting_person(body.user), body.sentences))


@operation(blueprint, "GET", "", Right.READ)
def list_sentences(query: SentenceQuery) -> Sentences:
    """List the sentences that you taught"""
    sentences, model, author = current_store().sentences, current_model(), acting_person(query.user)
    page = sentences.by_author(model, author, query.offset, query.limit)
    return Sentences(sentences.count_by(model, author), [Sentence(each.id, each.text) for each in page])


# Not TEACH: what one added can still be removed after the model is closed to teaching.
@operation(blueprint, "DELETE", "/<sentence_id>", Right.READ)
def forget_sentence(sentence_id: str) -> Done:
    """Forget a sentence

    The counts become what they would be had it never been taught. The owner may forget any, and a visitor their own.
    """
    caller = current_caller()
    current_store().sentences.forget(current_model(), sentence_id, None if caller.is_owner else caller.person)
    return Done()
