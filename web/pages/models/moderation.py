"""The models page's tools for a model's text: search, removal, word lists and export."""

from itertools import chain
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from core.models import exporting, moderation, rebuilding
from core.models.moderation import PAGE_SIZE
from core.store import Model
from web.access import Right, current_services, current_store, requires
from web.background import Task
from web.pages.models.overview import back_to
from web.pages.shown_model import shown_model

blueprint = Blueprint("models_moderation", __name__, url_prefix="/models")


@blueprint.post("/sentences/search")  # A POST keeps the words out of access logs.
@requires(Right.OWNER)
def search() -> str:
    """One bounded step. The page asks for the next by itself until it has a pageful."""
    return render_template("models/found.html", **_search_step(shown_model()))


@blueprint.post("/sentences/<id>/remove")
@requires(Right.OWNER)
def remove(id: str) -> str:
    store, model = current_store(), shown_model()
    store.sentences.forget(model, id)
    return render_template("models/removed.html", model=model, size=store.counts.totals(model))


@blueprint.post("/sentences/<int:id>/remove-copies")
@requires(Right.OWNER)
def remove_copies(id: int) -> str:
    """The whole model is read, so it is done apart from the worker. The search is then run again."""
    model = shown_model()
    removed = sum(current_services().background.stream(moderation.forget_copies, model, id))
    size = current_store().counts.totals(model)
    return render_template("models/removed_copies.html", removed=removed, size=size, **_search_step(model))


@blueprint.post("/blocked")
@requires(Right.OWNER)
def block() -> ResponseReturnValue:
    moderation.edit_words(current_store(), shown_model(), "blocked", *_change())
    return back_to("words")


@blueprint.post("/custom-words")
@requires(Right.OWNER)
def keep_whole() -> ResponseReturnValue:
    current_services().background.start(moderation.change_custom_words, shown_model(), *_change())
    return back_to("words")


@blueprint.post("/rebuild")
@requires(Right.OWNER)
def resume_rebuild() -> ResponseReturnValue:
    current_services().background.start(rebuilding.rebuild, shown_model())
    return back_to("words")


@blueprint.get("/rebuild")
@requires(Right.OWNER)
def rebuild_progress() -> str:
    model = shown_model()
    rebuild = rebuilding.unfinished_rebuild(current_store(), model)
    return render_template("models/rebuild.html", model=model, rebuild=rebuild, watched=True)


@blueprint.get("/sentences.txt")
@requires(Right.OWNER)
def export_sentences() -> Response:
    return _download(exporting.sentence_lines, "sentences.txt", "text/plain")


@blueprint.get("/bigrams.csv")
@requires(Right.OWNER)
def export_bigrams() -> Response:
    return _download(exporting.bigram_csv, "bigrams.csv", "text/csv")


def _search_step(model: Model) -> dict[str, object]:
    query, before = request.form.get("query", ""), request.form.get("before", type=int)
    shown = max(request.form.get("shown", 0, type=int), 0)
    found = moderation.search(current_store(), model, query, before, PAGE_SIZE - shown % PAGE_SIZE)
    return {"model": model, "query": query, "found": found, "shown": shown, "page_size": PAGE_SIZE}


def _change() -> tuple[list[str], list[str]]:
    if word := request.form.get("remove"):
        return [], [word]
    return moderation.parse_words([request.form.get("words", "")]), []


def _download(task: Task[str], suffix: str, mimetype: str) -> Response:
    model = shown_model()
    pieces = current_services().background.stream(task, model)
    first = next(pieces, "")  # A refusal can still be a page.
    disposition = f"attachment; filename={suffix}; filename*=UTF-8''{quote(f'{model.name}-{suffix}')}"
    return Response(chain([first], pieces), mimetype=mimetype, headers={"Content-Disposition": disposition})
