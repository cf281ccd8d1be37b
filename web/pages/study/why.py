"""Why a suggestion was made. Alone among the explorer's views, it reads the caller's own messages."""

from typing import get_args

from flask import Blueprint, render_template, request

from core.suggesting.explain import Contribution, Part, explain
from core.suggesting.prediction import Query
from core.text.folding import is_han
from web.access import Right, current_caller, current_model, current_store, requires
from web.pages.layout import is_htmx

blueprint = Blueprint("why", __name__)


@blueprint.post("/explore/why")
@requires(Right.READ)
def page() -> str:
    text, suggestion, replaces = (request.form.get(name, "") for name in ("text", "suggestion", "replaces"))
    explanation = explain(current_store(), current_model(), Query(text, current_caller().person), suggestion, replaces)
    return render_template(
        "explore/why_answer.html" if is_htmx() else "explore/why.html",
        explanation=explanation,
        sources=_by_kind(explanation.contributions),
        is_chinese=is_han(explanation.first),
        before=text.removesuffix(replaces),
        suggestion=suggestion,
        replaces=replaces,
    )


def _by_kind(contributions: list[Contribution]) -> list[tuple[str, list[Contribution]]]:
    """Every kind, the one that gave most first, and in each the longest context first."""
    longest_first = sorted(contributions, key=lambda part: -part.length)
    groups = [(kind, [part for part in longest_first if part.kind == kind]) for kind in get_args(Part)]
    return sorted(groups, key=lambda group: -sum(part.probability for part in group[1]))
