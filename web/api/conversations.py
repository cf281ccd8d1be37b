"""Conversations, which teach a model what to reply."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from core.models import conversations
from web.access import Right, current_model, current_store, idempotency_key
from web.api.operations import Done, Input, operation
from web.turns import Turn, turns_of

blueprint = Blueprint("api_conversations", __name__, url_prefix="/api/models/<model>/conversations")

_EXAMPLE = [{"from": "them", "text": "Where is my order?"}, {"from": "me", "text": "Let me check that for you."}]


class NewConversations(Input):
    conversations: Annotated[
        list[list[Turn]],
        Meta(min_length=1, max_length=conversations.MAX_CONVERSATIONS, description="Each is its turns, oldest first."),
    ]
    approved: Annotated[bool, Meta(description="Offers their text as it is, details and all. Read it first.")] = False


class ConversationIds(Struct):
    ids: Annotated[list[str], Meta(description="In the order given.")]


# A visitor who could add conversations could make them agree with a guess, and so draw out what is held back.
@operation(blueprint, "POST", "", Right.OWNER, max_body=12 * 2**20, example={"conversations": [_EXAMPLE]})
def teach_conversations(body: NewConversations) -> ConversationIds:
    """Teach conversations

    What "me" said is learned, and offered as far as two conversations agree on it; a name or a number needs three.
    What "them" said only helps to find replies, and its text is not stored. If one is refused, none is taught.
    """
    given = list(map(turns_of, body.conversations))
    return ConversationIds(
        conversations.teach_conversations(current_store(), current_model(), given, body.approved, idempotency_key())
    )


@operation(blueprint, "DELETE", "/<conversation_id>", Right.OWNER)
def forget_conversation(conversation_id: str) -> Done:
    """Forget a conversation

    The counts become what they would be had it never been taught.
    """
    current_store().sentences.forget_conversation(current_model(), conversation_id)
    return Done()
