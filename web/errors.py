"""Turns a refusal or a failure into JSON, a page or a fragment."""

from urllib.parse import urlencode

from flask import Flask, Response, redirect, render_template
from msgspec import json
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.wrappers import Response as BaseResponse

from core import errors
from core.errors import XiawenError
from core.store.failures import REDIS_ERRORS, in_words
from web.access import visible_models
from web.access.visit import DEFAULT_MODEL, Visit, current_visit
from web.language import translate

_STATUSES: dict[type, int] = {
    errors.Invalid: 400,
    errors.Unauthorised: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.RateLimited: 429,
    errors.Unavailable: 503,
    XiawenError: 400,
}
_FRONT_PAGES = ("/", "/teach", "/explore")


def init_app(app: Flask) -> None:
    app.register_error_handler(XiawenError, _refusal)
    app.register_error_handler(errors.NotFound, _missing)
    app.register_error_handler(HTTPException, _http_error)
    for kind in REDIS_ERRORS:
        app.register_error_handler(kind, lambda error: _refusal(in_words(error)))


def _missing(error: errors.NotFound) -> BaseResponse:
    """The owner may delete or close `default`, and the front door must still lead somewhere."""
    request = current_visit().request
    if request.method == "GET" and request.path in _FRONT_PAGES and "model" not in request.args:
        try:
            names = [model.name for model in visible_models()]
        except REDIS_ERRORS as failure:
            return _refusal(in_words(failure))
        if DEFAULT_MODEL not in names:
            place = f"{request.path}?{urlencode({'model': names[0]})}" if names else "/models"
            return redirect(request.script_root + place)
    return _refusal(error)


def status_of(error: XiawenError) -> int:
    return next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)


def _refusal(error: XiawenError) -> Response:
    status = status_of(error)
    response = _reply(error, status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if seconds := getattr(error, "retry_after", None):
        response.headers["Retry-After"] = str(seconds)
    return response


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    response = _reply(_in_our_words(status), status)
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def _in_our_words(status: int) -> XiawenError:
    if status == 404:
        return errors.NotFound("There is nothing at this address. Check it for a slip.")
    if status == 405:
        return errors.Invalid("This address does not take that method. See /api for those it takes.")
    if status == 413:
        return errors.TooLarge(
            "The request is over {megabytes} MB, or has too many parts. Send less at a time.",
            megabytes=(current_visit().request.max_content_length or 0) // 2**20,
        )
    if status >= 500:
        return errors.Unavailable("Xiawen failed on this request. Try again, and tell its owner if it goes on.")
    return errors.Invalid("The request is incomplete or malformed. Reload the page, and try again.")


def _reply(error: XiawenError, status: int) -> Response:
    visit = current_visit()
    request = visit.request
    if request.path.startswith("/api/") or request.path == "/healthz":
        health = {"status": "unavailable"} if request.path == "/healthz" else {}
        return Response(json.encode(health | {"error": _encodable(str(error))}), status, mimetype="application/json")
    _identify_for_page(visit, status)
    if "HTTP_HX_REQUEST" in request.environ:
        template = "fragments/error.html"
    else:
        template = "login.html" if status == 401 else "error.html"
    page = render_template(template, message=translate(error.template, **error.values), status=status)
    return Response(_encodable(page), status)


def _identify_for_page(visit: Visit, status: int) -> None:
    """The page's menu depends on the caller and the model, and must not fail in its turn."""
    visit.has_failed |= status >= 500
    try:
        visit.caller()
    except (XiawenError, *REDIS_ERRORS):
        visit.has_failed = True
    try:
        if visit.admitted_to:
            visit.model_name()
    except HTTPException:  # The form cannot be read, so the page must treat it as a refused one's.
        visit.admitted_to = None


def _encodable(text: str) -> str:
    """A refusal may quote half of a surrogate pair."""
    return text.encode(errors="replace").decode()
