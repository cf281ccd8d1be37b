"""What `templates/base.html` needs to draw the frame around every page."""

import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from flask import Blueprint, request
from redis import RedisError
from werkzeug.exceptions import HTTPException

from core.errors import XiawenError
from web.access import current_caller, visible_models

if TYPE_CHECKING:
    from core.store.models import Model

blueprint = Blueprint("layout", __name__)

_DEFAULT_MODEL = "default"
_SECTIONS = ("/teach", "/skipgrams", "/explore", "/models")


@dataclass(frozen=True)
class Navigation:
    root: str
    section: str | None  # The path of the page that this request belongs to.
    model: str
    models: list["Model"]
    is_owner: bool

    def link(self, path: str) -> str:
        """A link to another page, on the same model."""
        return self._url(path, {} if self.model == _DEFAULT_MODEL else {"model": self.model})

    def switch_model(self, name: str) -> str:
        query = request.args.to_dict() if request.path == self.section else {}
        return self._url(self.section or "/", query | {"model": name})

    def switch_language(self, language: str) -> str:
        if request.method == "GET":
            return self._url(request.path, request.args.to_dict() | {"lang": language})
        return self._url(self.section or "/", {"model": self.model, "lang": language})

    def _url(self, path: str, query: dict[str, str]) -> str:
        # One leading slash: two would name another host.
        return f"{self.root}/{quote(path.lstrip('/'))}?{urlencode(query)}".removesuffix("?")


@blueprint.app_template_global()
def navigation() -> Navigation:
    try:
        models, is_owner = list(visible_models()), current_caller().is_owner
    except (XiawenError, RedisError):  # The page that reports this very failure has a frame too.
        models, is_owner = [], False
    names = [model.name for model in models]
    asked = (request.view_args or {}).get("model") or request.args.get("model") or _posted_model()
    first = "/" + request.path.split("/")[1]
    return Navigation(
        root=request.script_root,
        section=first if first == "/" or first in _SECTIONS else None,
        model=asked if asked and (asked in names or not names) else _DEFAULT_MODEL,
        models=models,
        is_owner=is_owner,
    )


@blueprint.app_template_global()
def new_once() -> str:
    """The value of a form's `once` field, by which a repeated submission counts once."""
    return secrets.token_urlsafe(16)


def _posted_model() -> str | None:
    try:
        return request.form.get("model")
    except HTTPException:  # A body too large to read is what the page is about to report.
        return None
