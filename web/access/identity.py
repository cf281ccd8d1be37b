"""Tells from a request's token, key or cookies who is calling."""

import secrets
from collections.abc import Iterable

from flask import Request

from core.access.credentials import Credentials, Secrets
from core.errors import Forbidden, Invalid
from core.store.access_keys import AccessKey
from web.access.callers import Caller
from web.access.cookies import VISITOR_COOKIE, cookie_header, cookie_name, read_cookies, read_invitations, read_sessions
from web.access.guards import client_network, is_cross_site

KEY_HEADER = "X-Xiawen-Key"
VISITOR_HEADER = "X-Xiawen-Visitor"

MAX_ONCE_CHARS = 255
_UNGUESSABLE_ONCE_CHARS = 16
_FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")


def form_field(request: Request, name: str) -> str | None:
    # curl labels any body a form, JSON too, and parsing it as one would use it up.
    if request.environ.get("CONTENT_TYPE", "").startswith(_FORM_TYPES) and not request.path.startswith("/api/"):
        return request.form.get(name)
    return None


def read_idempotency_key(request: Request) -> str | None:
    once: str | None = request.environ.get("HTTP_IDEMPOTENCY_KEY") or form_field(request, "once")
    if once and len(once) > MAX_ONCE_CHARS:
        raise Invalid("The Idempotency-Key is over {limit} characters. Use a UUID.", limit=MAX_ONCE_CHARS)
    return once or None


class Identity:
    """Everything is read in one round trip, together with the record of the model asked about."""

    __slots__ = ("_is_new", "_request", "_secrets", "_visitor", "caller", "model")

    def __init__(self, request: Request, credentials: Credentials, model_name: str) -> None:
        self._request = request
        self._visitor: str | None = None
        self._is_new = False
        environ = request.environ
        scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")

        # Any other scheme is meant for a proxy in front.
        if scheme.lower() == "bearer":
            self._secrets, records = credentials.read(model_name)
            credentials.check_token(self._secrets, token.strip(), client_network(request.remote_addr))
            self.caller = Caller("owner", is_owner=True)
        elif key := environ.get("HTTP_X_XIAWEN_KEY"):
            self._secrets, records = credentials.read(model_name, key_secrets=[key])
            self.caller = self._widget_user(records.keys[0])
        else:
            self._secrets, records = credentials.read(model_name, read_sessions(request), read_invitations(request))
            if any(map(self._secrets.honours, records.sessions)):
                self.caller = Caller("owner", is_owner=True)
            else:
                self.caller = self._browser_user(filter(None, records.keys))
        self.model = records.model

    @property
    def secrets(self) -> Secrets:
        return self._secrets

    def settle(self) -> None:
        """Makes a write without an id come from the same person when it is retried, so that it counts once."""
        request = self._request
        if self._is_new and (once := request.environ.get("HTTP_IDEMPOTENCY_KEY")):
            request_digest = self._secrets.mac(
                "retry", repr((request.remote_addr, request.path, once, request.get_data()))
            )
            self.caller.person = f"visitor:{request_digest}"
            # Whoever can repeat the request becomes this person, so the id is given out only if nobody else could.
            self._visitor = request_digest if len(once) >= _UNGUESSABLE_ONCE_CHARS else None

    def reply_headers(self, *, renew: bool) -> list[tuple[str, str]]:
        """What gives the visitor an id, or with `renew` keeps their cookie from running out."""
        request, headers = self._request, []
        if self.caller.widget_of is None:
            if self._visitor and (self._is_new or renew):
                signed = self._secrets.sign("cookie", self._visitor)
                headers.append(cookie_header(request, self._secrets, VISITOR_COOKIE, signed))
            return headers
        if self._visitor and self._is_new:
            headers.append((VISITOR_HEADER, self._secrets.sign("widget", self._visitor)))
        if origin := request.environ.get("HTTP_ORIGIN"):
            headers += [("Access-Control-Allow-Origin", origin), ("Access-Control-Expose-Headers", VISITOR_HEADER)]
        return headers

    def _browser_user(self, keys: Iterable[AccessKey]) -> Caller:
        cookies = read_cookies(self._request, VISITOR_COOKIE)
        own = cookies.get(cookie_name(self._request, self._secrets, VISITOR_COOKIE))
        person = self._person("cookie", own, *cookies.values())
        return Caller(person, invited_to=tuple(key.model_id for key in keys if key.kind == "invitation"))

    def _widget_user(self, key: AccessKey | None) -> Caller:
        environ = self._request.environ
        if key is None or key.kind != "widget":
            raise Forbidden("This widget key is wrong or revoked. Copy a current one from the Models page.")
        if is_cross_site(environ) and environ.get("HTTP_ORIGIN") not in key.origins:
            raise Forbidden("This widget key is not for this site. Make one that lists it, on the Models page.")
        return Caller(self._person("widget", environ.get("HTTP_X_XIAWEN_VISITOR")), widget_of=key.model_id)

    def _person(self, purpose: str, *signed_ids: str | None) -> str:
        """The first whose id we signed, or else somebody new."""
        visitors = (self._secrets.unsign(purpose, signed) for signed in signed_ids if signed)
        self._visitor = next(filter(None, visitors), None)
        if self._visitor is None:
            self._visitor, self._is_new = secrets.token_hex(16), True
        return f"visitor:{self._visitor}"
