"""Cookies that installs on one host do not take from each other.

A browser shares a host's cookies among all its ports. So an install writes each kind of cookie under a name of its own,
and reads every cookie of that kind, whatever its name: only its own will prove valid. That way a cookie still works
after the install has moved, as does one with the bare name of its kind.
"""

from flask import Request

from core.access.credentials import Secrets

VISITOR_COOKIE = "xiawen_visitor"
OWNER_COOKIE = "xiawen_owner"
INVITATIONS_COOKIE = "xiawen_invitations"

COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers allow.
MAX_INVITATIONS = 20
_MAX_READ = 200  # Of one kind. Browsers keep fewer cookies than this for a host.


def cookie_name(request: Request, secrets: Secrets, kind: str) -> str:
    """The secret tells apart installs that take turns at a port, and the place a restored copy from its original."""
    place = request.environ.get("HTTP_HOST", "") + request.root_path
    return f"{kind}_{secrets.mac('cookie-name', place)[:8]}"


def read_cookies(request: Request, kind: str) -> dict[str, str]:
    """Ours are never quoted, so a split will do, at a fraction of the general parser's cost."""
    header: str = request.environ.get("HTTP_COOKIE", "")
    if kind not in header:
        return {}
    pairs = (pair.strip().partition("=") for pair in header.split(";"))
    return dict([(name, value) for name, _, value in pairs if value and name.startswith(kind)][-_MAX_READ:])


def read_sessions(request: Request) -> list[str]:
    return list(read_cookies(request, OWNER_COOKIE).values())


def read_invitations(request: Request) -> list[str]:
    cookies = read_cookies(request, INVITATIONS_COOKIE).values()
    return [secret for cookie in cookies for secret in cookie.split(".")[-MAX_INVITATIONS:] if secret][-_MAX_READ:]


def cookie_header(
    request: Request, secrets: Secrets, kind: str, value: str, seconds: int = COOKIE_SECONDS
) -> tuple[str, str]:
    name, secure = cookie_name(request, secrets, kind), "; Secure" if request.is_secure else ""
    return "Set-Cookie", f"{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}"
