"""Invitations and widget keys, on the models page."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from core.access.keys import make_key
from core.store.access_keys import KeyKind
from web.access import Right, current_store, idempotency_key, requires
from web.pages.models.overview import back_to
from web.pages.shown_model import shown_model

blueprint = Blueprint("models_sharing", __name__, url_prefix="/models/keys")


@blueprint.post("")
@requires(Right.OWNER)
def create() -> ResponseReturnValue:
    kind: KeyKind = "widget" if request.form.get("kind") == "widget" else "invitation"
    origins = request.form.get("origins", "").replace(",", " ").replace("，", " ").split()
    make_key(current_store(), shown_model(), kind, request.form.get("label", ""), origins, idempotency_key())
    return back_to("sharing")


@blueprint.post("/<id>/revoke")
@requires(Right.OWNER)
def revoke(id: str) -> ResponseReturnValue:
    current_store().access_keys.revoke(shown_model().id, id)
    return back_to("sharing")
