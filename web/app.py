"""The Flask application."""

import importlib
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from pkgutil import walk_packages
from string import punctuation
from typing import Any, cast
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request, Response, request
from flask.ctx import RequestContext
from flask.typing import ResponseReturnValue
from werkzeug.middleware.proxy_fix import ProxyFix

from core.access.credentials import Credentials
from core.access.limits import Limits
from core.models.starter import install_starter
from core.models.upgrading import upgrade
from core.settings import Settings
from core.store import Store
from core.suggesting.suggest import warm_up
from web import access, api, errors, headers, language, pages
from web.access import Right, admit, check_host, requires, rule_of
from web.access.guards import MAX_BODY_BYTES, is_known_host
from web.access.visit import Services, Visit, current_visit
from web.background import Background
from web.forms import FormRequest
from web.logs import hide_exception_text

_ROOT = Path(__file__).resolve().parent.parent


def create_app(
    settings: Settings | None = None, store: Store | None = None, background: Background | None = None
) -> Flask:
    settings = settings or Settings.from_environment()
    store = store or Store.open(settings)
    upgrade(store)
    install_starter(store)
    warm_up()
    credentials = Credentials(store, settings)
    credentials.read()  # Makes the secrets now, so that suggesting never needs Redis to take a write.

    app = Xiawen(Services(settings, store, credentials, Limits(store), background or Background(settings)))
    language.init_app(app)
    errors.init_app(app)
    app.jinja_env.globals.update(
        Right=Right, current_caller=access.current_caller, visible_models=access.visible_models
    )
    for found in (*walk_packages(pages.__path__, "web.pages."), *walk_packages(api.__path__, "web.api.")):
        if blueprint := getattr(importlib.import_module(found.name), "blueprint", None):
            app.register_blueprint(blueprint)
    if proxies := settings.trusted_proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=proxies, x_proto=1)  # type: ignore[method-assign]
    return app


class _Response(Response):
    def get_app_iter(self, environ: WSGIEnvironment) -> Iterable[bytes]:
        """A body that is ready goes as a list, which granian sends in one step instead of opening a stream."""
        body: Any = super().get_app_iter(environ)
        if self.direct_passthrough or not self.is_sequence:
            return cast(Iterable[bytes], body)
        with closing(body):
            return list(body)


class Xiawen(Flask):
    """Flask, with the access check in front of every view and our headers on every reply."""

    request_class = FormRequest
    response_class = _Response

    def __init__(self, services: Services) -> None:
        super().__init__("web", root_path=str(_ROOT))
        self.services = services
        # Each view's own limit takes the place of the first, and covers its forms.
        self.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=None)
        self.url_map.merge_slashes = False
        self.logger.addFilter(hide_exception_text)
        requires(Right.PUBLIC)(self.view_functions["static"])

    def request_context(self, environ: WSGIEnvironment) -> RequestContext:
        # Some clients leave a query unescaped, and Werkzeug would fail on one that is not UTF-8.
        if not (query := environ.get("QUERY_STRING", "")).isascii():
            environ["QUERY_STRING"] = quote(query, safe=punctuation, encoding="latin-1", errors="replace")
        # It fails on some host names too. This one is refused as they would be.
        if (host := environ.get("HTTP_HOST")) and not is_known_host(host, self.services.settings.hosts):
            environ["HTTP_HOST"] = "unknown.invalid"
        context = super().request_context(environ)
        environ["xiawen.visit"] = Visit(context.request, self.services)
        return context

    def preprocess_request(self) -> ResponseReturnValue | None:
        """Admits the request before any hook or view sees it."""
        visit = current_visit()
        check_host(visit)
        request = visit.request
        if request.url_rule is None:
            self.raise_routing_exception(request)
        if request.method == "OPTIONS":
            return self._options(request)
        admit(visit, rule_of(self.view_functions[request.url_rule.endpoint]))
        return super().preprocess_request()

    def _options(self, request: Request) -> Response:
        response = self.make_default_options_response()
        rule = request.url_rule and rule_of(self.view_functions[request.url_rule.endpoint])
        if rule and rule.widget:
            response.headers.extend(headers.PREFLIGHT)
        return response

    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start_with_our_headers(status: str, own: list[tuple[str, str]], exc_info: Any = None) -> Any:
            return start_response(status, own + _standard_headers(environ["xiawen.visit"]), exc_info)

        return super().wsgi_app(environ, start_with_our_headers)

    def log_exception(self, exc_info: Any) -> None:
        # The route, not the path, which is the caller's text.
        self.logger.error("Failed on %s %s", request.method, request.url_rule, exc_info=exc_info)


def _standard_headers(visit: Visit) -> list[tuple[str, str]]:
    request = visit.request
    if request.endpoint == "static":
        return headers.STATIC
    is_api = request.path.startswith("/api/")
    standard = headers.API if is_api else headers.PAGE
    identity = visit.identity
    # A refused cross-site request comes without the visitor's cookie, and must not replace it.
    if identity is None or (visit.admitted_to is None and identity.caller.widget_of is None):
        return standard
    return standard + identity.reply_headers(renew=not is_api and request.method == "GET")
