"""Ties a page's actions to the model that it shows. Another may have taken that name since the page was drawn."""

from typing import Any

from flask import Blueprint, request, url_for

from core.errors import Conflict
from core.store import Model
from web.access import current_model

blueprint = Blueprint("shown_model", __name__)


@blueprint.app_template_global()
def action_url(endpoint: str, model: Model, **values: Any) -> str:
    return url_for(endpoint, model=model.name, model_id=model.id, **values)


def shown_model() -> Model:
    """For a view whose address comes from `action_url`."""
    return check_shown(current_model())


def check_shown(model: Model) -> Model:
    if request.values.get("model_id", model.id) != model.id:
        raise Conflict(
            "Nothing was done: {name} is another model than the one this page shows. Reload the page.", name=model.name
        )
    return model
