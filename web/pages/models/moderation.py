"""The models page's tools for a model's text: search, removal, word lists and export."""

from itertools import chain
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from core.models import exporting, moderation, rebuilding
from core.models.moderation import PAGE_SIZE
from web.access import Right, current_model, current_services, current_store, requires
from web.background import Task
from web.pages.models.overview import back_to

blueprint = Blueprint("models_moderation", __name__, url_prefix="/models")


@blueprint.post("/sentences/search")  # A POST keeps the words out of access logs.
@requires(Right.OWNER)
def search() -> str:
    """One bounded step. The page asks for the next by itself until it has a pageful."""
    model, query = current_model(), request.form.get("query", "")
    shown = max(request.form.get("shown", 0, type=int), 0)
    before = request.form.get("before", type=int)
    found = moderation.search(current_store(), model, query, before, PAGE_SIZE - shown % PAGE_SIZE)
    return render_template("models/found.html", model=model, query=query, found=found, shown=shown, page_size=PAGE_SIZE)


@blueprint.post("/sentences/<id>/remove")
@requires(Right.OWNER)
def remove(id: str) -> str:
    store, model = current_store(), current_model()
    store.sentences.forget(model, id)
    return render_template("models/removed.html", model=model, size=store.counts.totals(model))


@blueprint.post("/blocked")
@requires(Right.OWNER)
def block() -> ResponseReturnValue:
    moderation.edit_words(current_store(), current_model(), "blocked", *_change())
    return back_to("words")


@blueprint.post("/custom-words")
@requires(Right.OWNER)
def keep_whole() -> ResponseReturnValue:
    current_services().background.start(moderation.change_custom_words, current_model(), *_change())
    return back_to("words")


@blueprint.post("/rebuild")
@requires(Right.OWNER)
def resume_rebuild() -> ResponseReturnValue:
    current_services().background.start(rebuilding.rebuild, current_model())
    return back_to("words")


@blueprint.get("/rebuild")
@requires(Right.OWNER)
def rebuild_progress() -> str:
    model = current_model()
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


def _change() -> tuple[list[str], list[str]]:
    if word := request.form.get("remove"):
        return [], [word]
    return moderation.parse_words([request.form.get("words", "")]), []


def _download(task: Task[str], suffix: str, mimetype: str) -> Response:
    model = current_model()
    pieces = current_services().background.stream(task, model)
    first = next(pieces, "")  # A refusal can still be a page.
    disposition = f"attachment; filename={suffix}; filename*=UTF-8''{quote(f'{model.name}-{suffix}')}"
    return Response(chain([first], pieces), mimetype=mimetype, headers={"Content-Disposition": disposition})
