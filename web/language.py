"""Chinese or English, by the reader's choice or their browser's.

The English text is the key. Each file of `locales/zh/` maps the texts of one part of the site to Chinese.
"""

import tomllib
import zlib
from functools import cache
from pathlib import Path

from flask import Flask, Response, after_this_request, g, has_request_context, request
from markupsafe import Markup, escape

from core.errors import XiawenError

LANGUAGES = ("en", "zh")
CATALOGUES = Path(__file__).parent / "locales" / "zh"
_COOKIE = "xiawen_language"
_YEAR = 365 * 24 * 3600


def init_app(app: Flask) -> None:
    # Globals, not a context processor, so that a template with no words pays nothing.
    app.add_template_global(_translate_markup, "_")
    app.add_template_global(current_language)


def translate(template: str, /, **values: object) -> str:
    """The text in the reader's language, with its `{fields}` filled in. A field may be an error, such as a cause."""
    fields = {
        name: translate(value.template, **value.values) if isinstance(value, XiawenError) else value
        for name, value in values.items()
    }
    return _wording(template).format(**fields)


def current_language() -> str:
    """`?lang=` chooses, and is remembered; until then the browser's preference holds."""
    if not has_request_context():
        return "en"
    if "language" not in g:
        g.language = _choose_language()
        if request.args.get("lang") in LANGUAGES:
            after_this_request(_remember_language)
    return str(g.language)


def _translate_markup(template: str, /, **values: object) -> Markup:
    """For templates, where a field may be markup, such as a link. Plain values are escaped."""
    return escape(_wording(template)).format(**values)


def _wording(template: str) -> str:
    return _chinese().get(template, template) if current_language() == "zh" else template


@cache
def _chinese() -> dict[str, str]:
    catalogues = (tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(CATALOGUES.glob("*.toml")))
    return {english: chinese for catalogue in catalogues for english, chinese in catalogue.items()}


def _choose_language() -> str:
    accepted = sorted((tag for tag in request.accept_languages if tag[1]), key=lambda tag: -tag[1])
    remembered = request.cookies.get(_own_cookie()) or request.cookies.get(_COOKIE)
    wishes = (request.args.get("lang"), remembered, *(tag[:2].lower() for tag, _ in accepted))
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


def _own_cookie() -> str:
    """Named without the secret, unlike our other cookies: a page needs its language even when Redis is down."""
    return f"{_COOKIE}_{zlib.crc32(request.root_url.encode()):08x}"


def _remember_language(response: Response) -> Response:
    response.set_cookie(
        _own_cookie(), g.language, max_age=_YEAR, httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response
