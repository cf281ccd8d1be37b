"""Models and their settings."""

from typing import Annotated

from flask import Blueprint
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from core.store.models import LEAST_AGREEMENT, MOST_AGREEMENT
from core.store.models import Model as StoredModel
from web.access import Right, current_model, current_store, visible_models
from web.api.operations import Done, Input, operation

blueprint = Blueprint("api_models", __name__, url_prefix="/api/models")

Public = Annotated[bool, Meta(description="Whether anyone who reaches the server may use it.")]
Teachable = Annotated[bool, Meta(description="Whether the visitors who may use it may also teach it.")]
Agreement = Annotated[
    int,
    Meta(
        ge=LEAST_AGREEMENT,
        le=MOST_AGREEMENT,
        description="How many conversations must agree on guarded text. A name or a number needs one more.",
    ),
]


class NewModel(Input):
    public: Public = False
    teachable: Teachable = False


class ModelChanges(Input):
    public: Public | UnsetType = UNSET
    teachable: Teachable | UnsetType = UNSET
    agreement: Agreement | UnsetType = UNSET


class Model(Struct):
    name: str
    public: Public
    teachable: Teachable


class Models(Struct):
    models: list[Model]


class ModelDetails(Model):
    sentences: int
    tokens: int
    words: Annotated[int, Meta(description="How many different words it has.")]
    pairs: Annotated[int, Meta(description="How many different bigrams it has.")]
    agreement: Agreement


def _describe(model: StoredModel) -> Model:
    return Model(model.name, model.public, model.teachable)


@operation(blueprint, "GET", "", Right.PUBLIC)
def list_models() -> Models:
    """List the models that you may use"""
    return Models([_describe(model) for model in visible_models()])


@operation(blueprint, "PUT", "/<model>", Right.OWNER, status=201, example={})
def create_model(model: str, body: NewModel) -> Model:
    """Create an empty model

    A name is 1 to 64 letters, digits, dots, hyphens or underscores. One that is taken is refused, and that model is
    left as it is.
    """
    return _describe(current_store().models.create(model, body.public, body.teachable))


@operation(blueprint, "GET", "/<model>", Right.READ)
def show_model() -> ModelDetails:
    """Show a model's settings and size"""
    model = current_model()
    totals = current_store().counts.totals(model)
    return ModelDetails(model.name, model.public, model.teachable, *totals, model.agreement)


@operation(blueprint, "PATCH", "/<model>", Right.OWNER, example={"public": True})
def change_model(body: ModelChanges) -> Model:
    """Change a model's settings

    Those left out stay as they are.
    """
    changes = {name: value for name, value in asdict(body).items() if value is not UNSET}
    return _describe(current_store().models.update(current_model(), **changes))


@operation(blueprint, "DELETE", "/<model>", Right.OWNER)
def delete_model() -> Done:
    """Delete a model

    Its sentences, its keys and everyone's messages in it go too.
    """
    current_store().models.delete(current_model())
    return Done()
