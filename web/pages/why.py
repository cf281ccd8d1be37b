"""Why a suggestion was made. Alone among the explorer's views, it reads the caller's own messages."""

from flask import Blueprint, render_template, request

from core.explain import explain
from web.access import Right, current_caller, current_model, current_store, requires
from web.pages.queries import is_htmx

blueprint = Blueprint("why", __name__)


@blueprint.post("/explore/why")
@requires(Right.READ)
def page() -> str:
    text, suggestion, replaces = (request.form.get(name, "") for name in ("text", "suggestion", "replaces"))
    explanation = explain(current_store(), current_model(), text, suggestion, replaces, current_caller().person)
    return render_template(
        "explore/why_answer.html" if is_htmx() else "explore/why.html",
        explanation=explanation,
        before=text.removesuffix(replaces),
        suggestion=suggestion,
        replaces=replaces,
    )
