"""What all pages share: the frame that `templates/base.html` draws, and paging."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote, urlencode

from flask import Blueprint, request

from core.store.models import Model
from web.access import current_caller, visible_models
from web.access.visit import DEFAULT_MODEL, current_visit

blueprint = Blueprint("layout", __name__)

_SECTIONS = ("/teach", "/skipgrams", "/explore", "/models")


@dataclass(frozen=True)
class Navigation:
    root: str
    section: str | None  # The path of the page that this request belongs to.
    model: str
    models: list[Model]
    is_owner: bool

    def link(self, path: str) -> str:
        """A link to another page, on the same model."""
        return self._url(path, {} if self.model == DEFAULT_MODEL else {"model": self.model})

    def switch_model(self, name: str) -> str:
        if request.method == "GET" and (request.path == self.section or self.section in ("/skipgrams", "/explore")):
            query = {key: value for key, value in request.args.items() if key != "page"}  # It may have fewer pages.
            return self._url(request.path, query | {"model": name})
        return self._url(self.section or "/", {"model": name})

    def switch_language(self, language: str) -> str:
        if request.method == "GET":
            return self._url(request.path, request.args.to_dict() | {"lang": language})
        return self._url(self.section or "/", {"model": self.model, "lang": language})

    def sign_in(self) -> str:
        """A link to the sign-in page, which then leads back here."""
        if request.blueprint == "login":
            page = request.args.get("next", "/")
        else:
            page = request.full_path.removesuffix("?") if request.method == "GET" else self.section or "/"
        return self._url("/login", {} if page == "/" or self.is_owner else {"next": page})

    def _url(self, path: str, query: dict[str, str]) -> str:
        # One leading slash: two would name another host.
        return f"{self.root}/{quote(path.lstrip('/'))}?{urlencode(query)}".removesuffix("?")


@blueprint.app_template_global()
def navigation() -> Navigation:
    models = visible_models()
    visit = current_visit()
    # The form of a refused request is left unread: it may be huge.
    asked = visit.model_name() if visit.admitted_to else request.args.get("model", DEFAULT_MODEL)
    first = "/" + request.path.split("/")[1]
    return Navigation(
        root=request.script_root,
        section=first if first == "/" or first in _SECTIONS else None,
        model=asked if not models or any(model.name == asked for model in models) else DEFAULT_MODEL,
        models=models,
        is_owner=current_caller().is_owner,
    )


@blueprint.app_template_global()
def new_once() -> str:
    """The value of a form's `once` field, by which a repeated submission counts once."""
    return secrets.token_urlsafe(16)


class Pager(NamedTuple):
    number: int  # from 1
    pages: int
    offset: int
    size: int


def paging(total: int, size: int = 20) -> Pager:
    """The page of a list that `?page=` asks for, or the nearest that there is."""
    pages = max(1, -(-total // size))
    number = min(max(request.args.get("page", 1, type=int), 1), pages)
    return Pager(number, pages, (number - 1) * size, size)


def is_htmx() -> bool:
    """Whether the caller wants a fragment, without the frame."""
    return bool(request.htmx)  # type: ignore[attr-defined]
