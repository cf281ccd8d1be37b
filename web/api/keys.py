"""Invitations and widget keys."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from core.access.keys import MAX_LABEL_CHARS, MAX_ORIGINS, make_key
from core.store.access_keys import AccessKey, KeyKind
from web.access import Right, current_model, current_store, idempotency_key, invitation_link
from web.api.operations import Done, Input, operation

blueprint = Blueprint("api_keys", __name__, url_prefix="/api/models/<model>/keys")

Label = Annotated[str, Meta(max_length=MAX_LABEL_CHARS, description="A note of whom it is for.")]
Origins = Annotated[tuple[str, ...], Meta(max_length=MAX_ORIGINS, description="The sites that may use a widget key.")]


class NewKey(Input):
    kind: KeyKind
    label: Label = ""
    origins: Origins = ()


class Key(Struct):
    id: str
    kind: KeyKind
    label: Label
    origins: Origins
    key: Annotated[str, Meta(description="A widget sends this as `X-Xiawen-Key`.")]
    link: Annotated[str | None, Meta(description="An invitation's link.")]


class Keys(Struct):
    keys: list[Key]


def _describe(key: AccessKey) -> Key:
    link = invitation_link(key) if key.kind == "invitation" else None
    return Key(key.id, key.kind, key.label, key.origins, key.secret, link)


@operation(
    blueprint, "POST", "", Right.OWNER, status=201, example={"kind": "widget", "origins": ["https://example.com"]}
)
def create_key(body: NewKey) -> Key:
    """Make an invitation or a widget key

    An invitation gives a visitor's rights on this model. A widget key gives the listed sites its suggestions and their
    users' own messages, so whoever can load such a site will be offered the model's phrases.
    """
    key = make_key(current_store(), current_model(), body.kind, body.label, body.origins, idempotency_key())
    return _describe(key)


@operation(blueprint, "GET", "", Right.OWNER)
def list_keys() -> Keys:
    """List a model's keys"""
    return Keys([_describe(key) for key in current_store().access_keys.of(current_model().id)])


@operation(blueprint, "DELETE", "/<key_id>", Right.OWNER)
def revoke_key(key_id: str) -> Done:
    """Revoke a key

    It stops working at once, also for those who have already followed an invitation.
    """
    current_store().access_keys.revoke(current_model().id, key_id)
    return Done()
