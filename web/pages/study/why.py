"""Why a suggestion was made. Alone among the explorer's views, it reads the caller's own messages."""

from typing import get_args

from flask import Blueprint, render_template, request

from core.suggesting.explain import Contribution, Part, explain
from core.text.folding import is_han
from web.access import Right, current_model, current_store, requires
from web.access.visit import current_visit
from web.pages.layout import is_htmx
from web.pages.typed import typed_query

blueprint = Blueprint("why", __name__)

_FROM_CONTEXT = ("conversation", "similar replies")


@blueprint.post("/explore/why")
@requires(Right.READ)
def page() -> str:
    query = typed_query(current_visit())
    suggestion, replaces = (request.form.get(name, "") for name in ("suggestion", "replaces"))
    explanation = explain(current_store(), current_model(), query, suggestion, replaces)
    return render_template(
        "explore/why_answer.html" if is_htmx() else "explore/why.html",
        explanation=explanation,
        sources=_by_kind(explanation.contributions, bool(query.context)),
        is_chinese=is_han(explanation.first),
        before=query.text.removesuffix(replaces),
        suggestion=suggestion,
        replaces=replaces,
    )


def _by_kind(contributions: list[Contribution], has_context: bool) -> list[tuple[str, list[Contribution]]]:
    """Every kind that could play a part, the one that gave most first, and in each the longest context first."""
    longest_first = sorted(contributions, key=lambda part: -part.length)
    kinds = [kind for kind in get_args(Part) if has_context or kind not in _FROM_CONTEXT]
    groups = [(kind, [part for part in longest_first if part.kind == kind]) for kind in kinds]
    return sorted(groups, key=lambda group: -sum(part.probability for part in group[1]))
