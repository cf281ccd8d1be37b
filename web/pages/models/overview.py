"""The models page, and a model's settings."""

import time
from datetime import UTC, datetime
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from htmx_flask import make_response

from core.errors import Invalid
from core.importing.files.inputs import MAX_FILE_BYTES
from core.models import moderation
from core.models.rebuilding import unfinished_rebuild
from core.store import Model
from core.store.embedded.alerts import standing_alerts
from web.access import (
    Right,
    current_caller,
    current_model,
    current_services,
    current_store,
    invitation_link,
    requires,
    visible_models,
)
from web.access.visit import DEFAULT_MODEL
from web.pages.layout import is_htmx, paging
from web.pages.shown_model import shown_model

blueprint = Blueprint("models", __name__, url_prefix="/models")

MAX_FILES = 100
_TABS = ("imports", "sentences", "words", "sharing", "settings")


@blueprint.get("")
@requires(Right.PUBLIC)
def page() -> str:
    store, models = current_store(), visible_models()
    model = current_model() if request.args.get("model") else _first_choice(models)
    sizes = {each.name: store.counts.totals(each) for each in {*models, model} if each}
    if not current_caller().is_owner:
        return render_template("models/visitor.html", models=models, sizes=sizes)
    tab = request.args.get("tab") if request.args.get("tab") in _TABS else _TABS[0]
    return render_template(
        "models/page.html",
        models=models,
        sizes=sizes,
        model=model,
        tab=tab,
        alerts=standing_alerts(current_services().settings),
        max_bytes=MAX_FILE_BYTES,
        max_files=MAX_FILES,
        **(_tab_values(model, tab) if model else {}),
    )


@blueprint.post("")
@requires(Right.OWNER)
def create() -> ResponseReturnValue:
    return go_to(current_store().models.create(request.form.get("name", "").strip()).name)


@blueprint.post("/settings")
@requires(Right.OWNER)
def change() -> ResponseReturnValue:
    current_store().models.update(shown_model(), public="public" in request.form, teachable="teachable" in request.form)
    return back_to("settings", saved=1)


@blueprint.post("/delete")
@requires(Right.OWNER)
def delete() -> ResponseReturnValue:
    model = shown_model()
    if request.form.get("name", "").strip() != model.name:
        raise Invalid("Nothing was deleted. Type the model's name, {name}, to confirm.", name=model.name)
    current_store().models.delete(model)
    return go_to(None)


def back_to(tab: str, **query: int) -> ResponseReturnValue:
    """After a change. htmx follows this, and takes the part of the page that it needs."""
    return redirect(url_for("models.page", model=current_model().name, tab=tab, **query), 303)  # type: ignore[arg-type]


def go_to(model_name: str | None) -> ResponseReturnValue:
    """Loads the page afresh. The time makes it a new address, as a browser would only scroll to the one it is at."""
    url = url_for("models.page", model=model_name, at=time.time_ns() // 10**6, _anchor=model_name and "model")
    response: ResponseReturnValue = make_response(redirect=url) if is_htmx() else redirect(url, 303)
    return response


@blueprint.app_template_filter()
def utc(timestamp: float) -> datetime:
    return datetime.fromtimestamp(int(timestamp), UTC)


def _first_choice(models: list[Model]) -> Model | None:
    return min(models, key=lambda model: model.name != DEFAULT_MODEL, default=None)


def _tab_values(model: Model, tab: str | None) -> dict[str, object]:
    store = current_store()
    if tab == "imports":
        imports = store.imports.all(model)
        pager = paging(len(imports))
        return {"imports": imports[pager.offset :][: pager.size], "pager": pager}
    if tab == "sentences":
        return {"found": moderation.search(store, model, ""), "query": "", "page_size": moderation.PAGE_SIZE}
    if tab == "words":
        return {"rebuild": unfinished_rebuild(store, model)}
    if tab == "sharing":
        return {"keys": store.access_keys.of(model.id), "invitation_link": invitation_link, "local_host": _local_host()}
    return {}


def _local_host() -> str | None:
    """The host in the page's address, if to everybody else it means their own computer."""
    host = (urlsplit(request.host_url).hostname or "").removesuffix(".")
    try:
        is_local = ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        is_local = host.rpartition(".")[2] == "localhost"
    return host if is_local else None
