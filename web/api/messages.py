"""One's own messages, which shape only one's own suggestions."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from core.errors import Forbidden
from core.store.messages import Message
from web.access import Right, charge, current_caller, current_model, current_store, idempotency_key
from web.api.operations import ConversationId, Done, ForUser, Input, Line, User, acting_person, operation

blueprint = Blueprint("api_messages", __name__, url_prefix="/api")


class NewMessage(Input):
    text: Annotated[
        Line, Meta(description="At most 1,000 characters, not all blank. Line breaks are kept; no control characters.")
    ]
    learn: Annotated[bool, Meta(description="Whether it should shape the sender's suggestions.")] = True
    user: User | None = None
    conversation: ConversationId | None = None


class Sent(Struct):
    id: str


class Messages(Struct):
    messages: Annotated[list[Message], Meta(description="Oldest first.")]


@operation(blueprint, "POST", "/models/<model>/messages", Right.TYPE, widget=True, example={"text": "明天见"})
def send_message(body: NewMessage) -> Sent:
    """Send a message

    It shapes its sender's suggestions in this model, and nobody else's. With a `conversation`, its names and
    numbers are volunteered only in that one.
    """
    person = acting_person(body.user)
    charge([body.text])
    messages, model = current_store().messages, current_model()
    return Sent(messages.send(model, person, body.text, body.learn, idempotency_key(), body.conversation).id)


@operation(blueprint, "GET", "/models/<model>/messages", Right.TYPE, widget=True)
def list_messages(query: ForUser) -> Messages:
    """List your messages"""
    return Messages(current_store().messages.all(current_model(), acting_person(query.user)))


@operation(blueprint, "DELETE", "/models/<model>/messages/<message_id>", Right.TYPE, widget=True)
def delete_message(message_id: str, query: ForUser) -> Done:
    """Delete one of your messages

    What was learned from it goes too.
    """
    current_store().messages.delete(current_model(), acting_person(query.user), message_id)
    return Done()


@operation(blueprint, "DELETE", "/me", Right.PUBLIC, widget=True)
def forget_me(query: ForUser) -> Done:
    """Forget everything about you

    Your messages, your hidden words and the sentences that you taught go, in every model. The owner must name a `user`.
    """
    if current_caller().is_owner and query.user is None:
        raise Forbidden("This would remove every sentence that the owner taught. Name the `user` to forget.")
    current_store().forget_person(acting_person(query.user))
    return Done()
