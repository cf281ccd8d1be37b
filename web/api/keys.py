"""Invitations and widget keys."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from core.access_keys import MAX_LABEL_CHARS, MAX_ORIGINS, AccessKey, AccessKeys, Kind
from web.access import Right, current_model, current_store, idempotency_key
from web.api.operations import Done, Input, operation
from web.pages.login import invitation_link

blueprint = Blueprint("api_keys", __name__, url_prefix="/api/models/<model>/keys")

Label = Annotated[str, Meta(max_length=MAX_LABEL_CHARS, description="A note of whom it is for.")]
Origins = Annotated[tuple[str, ...], Meta(max_length=MAX_ORIGINS, description="The sites that may use a widget key.")]


class NewKey(Input):
    kind: Kind
    label: Label = ""
    origins: Origins = ()


class Key(Struct):
    id: str
    kind: Kind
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
    keys = AccessKeys(current_store())
    return _describe(keys.create(current_model(), body.kind, body.label, body.origins, idempotency_key()))


@operation(blueprint, "GET", "", Right.OWNER)
def list_keys() -> Keys:
    """List a model's keys"""
    return Keys([_describe(key) for key in AccessKeys(current_store()).all(current_model())])


@operation(blueprint, "DELETE", "/<key_id>", Right.OWNER)
def revoke_key(key_id: str) -> Done:
    """Revoke a key

    It stops working at once, also for those who have already followed an invitation.
    """
    AccessKeys(current_store()).revoke(current_model(), key_id)
    return Done()
