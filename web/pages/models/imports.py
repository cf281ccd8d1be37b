"""Importing from the models page: the preview, teaching, and what can be done with an import afterwards."""

import re
from contextlib import suppress
from itertools import chain, count
from pathlib import PurePath

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from core.errors import Invalid, NotFound, TooLarge
from core.importing import jobs, uploads
from core.importing.checked import shown_name
from core.importing.files.decoding import ENCODING_NAMES
from core.importing.files.inputs import MAX_FILE_BYTES, InputFile, Options
from core.importing.planning import plan
from core.store import Model
from core.text.tokens import tokenise
from web.access import Right, current_services, current_store, idempotency_key, requires
from web.access.guards import MAX_BODY_BYTES
from web.pages.models.overview import MAX_FILES, back_to, go_to
from web.pages.shown_model import check_shown, shown_model

blueprint = Blueprint("models_imports", __name__, url_prefix="/models/imports")

_MAX_BODY = MAX_FILE_BYTES + MAX_BODY_BYTES


@blueprint.post("/preview")
@requires(Right.OWNER, max_body=_MAX_BODY)
def preview() -> str:
    store, (files, options) = current_store(), _uploaded()
    looks = current_services().background.start(uploads.preview, options, files=files)
    models = store.models.all()
    parts = [look.part for look in looks if look.part]
    into = next((model for model in models if model.name == request.form.get("into")), None)
    return render_template(
        "models/preview.html",
        looks=looks,
        ready=len(parts) == len(looks),
        plans=[(model, plan(store, model, parts)) for model in (None, *models)],
        into=into,
        name=request.form.get("name") or _free_name(files[0].name, models),
        cut=lambda text: tokenise(text, into.custom_words if into else ()),
        encodings=ENCODING_NAMES,
    )


@blueprint.post("")
@requires(Right.OWNER, max_body=_MAX_BODY)
def teach() -> ResponseReturnValue:
    files, options = _uploaded()
    existing, new = request.form.get("into"), request.form.get("name", "").strip()
    into = check_shown(current_store().models.get(existing)) if existing else new
    current_services().background.start(
        uploads.teach,
        into,
        options,
        "force" in request.form,
        "approved" in request.form,
        idempotency_key(),
        files=files,
    )
    return go_to(existing or new)


@blueprint.get("/<id>/progress")
@requires(Right.OWNER)
def progress(id: str) -> ResponseReturnValue:
    """Only the bar is drawn again, so that no button is swapped under a click, until the state changes."""
    with suppress(NotFound):
        record = current_store().imports.get(shown_model(), id)
        if record.state == request.args.get("state"):
            return render_template("models/progress.html", record=record)
    return "", 204, {"HX-Trigger": "importChanged"}


@blueprint.post("/<id>/cancel")
@requires(Right.OWNER)
def cancel(id: str) -> ResponseReturnValue:
    jobs.cancel(current_store(), shown_model(), id)
    return back_to("imports")


@blueprint.post("/<id>/resume")
@requires(Right.OWNER)
def resume(id: str) -> ResponseReturnValue:
    current_services().background.start(jobs.resume, shown_model(), id)
    return back_to("imports")


@blueprint.post("/<id>/undo")
@requires(Right.OWNER)
def undo(id: str) -> ResponseReturnValue:
    current_services().background.start(jobs.undo, shown_model(), id)
    return back_to("imports")


def _uploaded() -> tuple[list[InputFile], list[Options]]:
    """Werkzeug holds an upload in a file with no name, which goes when the request ends."""
    files = [
        InputFile(shown_name(each.filename), each.stream) for each in request.files.getlist("files") if each.filename
    ]
    if not files:
        raise Invalid("No file was chosen. Choose one to import.")
    if len(files) > MAX_FILES:
        raise TooLarge("An import takes at most {limit} files here. Use xiawen learn for more.", limit=MAX_FILES)
    return files, list(map(_options, range(len(files))))


def _options(number: int) -> Options:
    column, encoding, filtered, value = (
        request.form.get(f"{field}-{number}", "").strip() for field in ("column", "encoding", "where", "is")
    )
    return Options(column or None, encoding or None, ((filtered, value),) if filtered and value else ())


def _free_name(file_name: str, models: list[Model]) -> str:
    stem = re.sub(r"\W+", "-", PurePath(file_name).stem).strip("-")[:40] or "my-text"
    taken = {model.name for model in models}
    return next(name for name in chain([stem], (f"{stem}-{number}" for number in count(2))) if name not in taken)
