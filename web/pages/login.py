"""Signing in and out, and following an invitation."""

import re
from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request
from werkzeug import Response

from core.access.credentials import SESSION_SECONDS, spent_link
from core.errors import NotFound
from web.access import Right, current_services, requires
from web.access.cookies import (
    COOKIE_SECONDS,
    INVITATIONS_COOKIE,
    MAX_INVITATIONS,
    OWNER_COOKIE,
    cookie_header,
    read_invitations,
    read_sessions,
)
from web.access.guards import client_network

blueprint = Blueprint("login", __name__)

# Browsers read //host and /\host as another site.
_OWN_PAGE = re.compile(r"/(?!/)[!-\[\]-~]{0,2000}")


@blueprint.app_template_global()
def page_after_sign_in() -> str:
    """The page that asked for a sign-in, or the one that `next` names."""
    if request.blueprint == blueprint.name:
        page = request.values.get("next", "")
    else:
        page = request.full_path.removesuffix("?") if request.method == "GET" else ""
    return page if _OWN_PAGE.fullmatch(page) else "/"


@blueprint.get("/login")
@requires(Right.PUBLIC)
def show() -> str:
    """A link only shows a button, so that a chat program's preview does not use it up."""
    code = request.args.get("code")
    if code and not current_services().credentials.is_link_code(code):
        raise spent_link()
    return render_template("login.html", code=code)


@blueprint.post("/login")
@requires(Right.PUBLIC)
def sign_in() -> Response:
    credentials = current_services().credentials
    if code := request.form.get("code"):
        session = credentials.sign_in_by_link(code)
    else:
        session = credentials.sign_in_by_token(
            request.form.get("token", "").strip(), client_network(request.remote_addr)
        )
    return _go_to(page_after_sign_in(), OWNER_COOKIE, session, SESSION_SECONDS)


@blueprint.post("/logout")
@requires(Right.PUBLIC)
def sign_out() -> Response:
    for session in read_sessions(request):
        current_services().credentials.sign_out(session)
    return _go_to("/", OWNER_COOKIE, "", 0)


@blueprint.get("/invitation")
@requires(Right.PUBLIC)
def accept_invitation() -> Response:
    """The browser keeps the key itself and shows it with each request, so revoking it takes effect at once."""
    secrets = [*read_invitations(request), request.args.get("key", "")]
    found = current_services().credentials.read(key_secrets=secrets)[1].keys
    keys = [key for key in found if key]
    if not found[-1] or keys[-1].kind != "invitation":
        raise NotFound("This invitation is incomplete or was revoked. Ask for a new one.")
    kept = list(dict.fromkeys(key.secret for key in keys))[-MAX_INVITATIONS:]
    page = f"/?{urlencode({'model': keys[-1].model_name})}"
    return _go_to(page, INVITATIONS_COOKIE, ".".join(kept), COOKIE_SECONDS)


def _go_to(page: str, cookie: str, value: str, seconds: int) -> Response:
    in_force, _ = current_services().credentials.read()
    response = redirect(request.script_root + page, 303)
    response.headers.add(*cookie_header(request, in_force, cookie, value, seconds))
    return response
