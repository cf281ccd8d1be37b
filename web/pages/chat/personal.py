"""The chat's "Your data" panel: suggestions one has hidden, and being forgotten."""

from flask import Blueprint, Response, render_template, request
from htmx_flask import make_response

from web.access import Right, charge, current_caller, current_model, current_store, requires

blueprint = Blueprint("personal", __name__, url_prefix="/chat")


@blueprint.get("/personal")
@requires(Right.TYPE)
def panel() -> str:
    store, model, person = current_store(), current_model(), current_caller().person
    return render_template(
        "chat/personal.html",
        model=model,
        hidden=store.messages.hidden(model, person),
        taught=sum(store.sentences.count_by(each, person) for each in store.models.all()),
    )


@blueprint.post("/hide")
@requires(Right.TYPE)
def hide() -> str:
    text = request.form.get("suggestion", "")
    charge([text])
    current_store().messages.hide(current_model(), current_caller().person, text)
    return render_template("chat/hidden.html", model=current_model(), text=text.strip())


@blueprint.post("/unhide")
@requires(Right.TYPE)
def unhide() -> str:
    current_store().messages.unhide(current_model(), current_caller().person, request.form.get("suggestion", ""))
    return ""


@blueprint.post("/forget")
@requires(Right.PUBLIC)
def forget() -> Response:
    """Needs no right to any model: somebody whose invitation was revoked can still be forgotten."""
    store, caller = current_store(), current_caller()
    if caller.is_owner:  # The owner's sentences are the models themselves, not something about a person.
        for model in store.models.all():
            store.messages.erase(model, caller.person)
    else:
        store.forget_person(caller.person)
    response: Response = make_response(render_template("chat/forgotten.html"), trigger="forgotten")
    return response
