"""What may come next, ranked or as raw counts."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from core.suggesting.prediction import Query
from core.suggesting.suggest import Suggestion, suggest
from web.access import Right, current_model, current_store, studied_model
from web.api.operations import ConversationId, Input, Offset, PageSize, User, acting_person, operation
from web.turns import Turn, context_of

blueprint = Blueprint("api_suggestions", __name__, url_prefix="/api/models/<model>")


class SuggestRequest(Input):
    text: Annotated[str, Meta(description="What stands before the caret. It may be empty.")]
    limit: Annotated[int, Meta(ge=1, le=50, description="The most to return.")] = 5
    user: User | None = None
    context: Annotated[
        tuple[Turn, ...], Meta(description="The latest turns, oldest first. Six are read, up to 2,000 characters.")
    ] = ()
    conversation: ConversationId | None = None


class Suggestions(Struct):
    suggestions: Annotated[list[Suggestion], Meta(description="Best first.")]


class BigramQuery(Input):
    word: Annotated[str, Meta(min_length=1, max_length=1000, description="The first word of the pairs.")]
    offset: Offset = 0
    limit: PageSize = 100


class Follower(Struct):
    word: str
    count: int
    probability: Annotated[float, Meta(description="`count` over `total`.")]


class Bigrams(Struct):
    total: Annotated[int, Meta(description="How often any word followed this one.")]
    kinds: Annotated[int, Meta(description="How many different words did, on all pages.")]
    next: Annotated[list[Follower], Meta(description="Most frequent first.")]


@operation(blueprint, "POST", "/suggest", Right.TYPE, widget=True, read_only=True, example={"text": "我喜欢吃"})
def suggest_next(body: SuggestRequest) -> Suggestions:
    """Suggest what comes next

    Only the tail of the last line is read. Nothing is stored, not even the context. With a context, an empty text is
    offered whole replies. To take a suggestion, remove `replaces` from the end of the text and add `text`.
    """
    query = Query(body.text, acting_person(body.user), context_of(body.context), body.conversation)
    found = suggest(current_store(), current_model(), query, body.limit)
    return Suggestions(found)


@operation(blueprint, "GET", "/bigrams", Right.READ, example={"word": "吃"})
def list_bigrams(query: BigramQuery) -> Bigrams:
    """Count the words that follow a word

    These are raw counts from the model's sentences. Sentence ends are not counted. Only the owner sees
    what the guard holds back.
    """
    found = current_store().counts.followers(studied_model(), query.word, query.offset, query.limit)
    return Bigrams(
        found.total, found.kinds, [Follower(word, count, count / found.total) for word, count in found.words]
    )
