"""Checks that need no Redis: the host, the site that a request comes from, and the size of its body."""

import ipaddress
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from flask import Request
from werkzeug.exceptions import RequestEntityTooLarge

from core.errors import Invalid

MAX_BODY_BYTES = 1024 * 1024
_MAX_HOST_CHARS = 260  # The longest name, with a port.
_CHUNK_BYTES = 64 * 1024


def is_known_host(host: str, names: tuple[str, ...]) -> bool:
    """Another site can point its own name at this server, and would then be the same origin. It cannot an address."""
    return len(host) <= _MAX_HOST_CHARS and _is_known_host(host, names)


@lru_cache(maxsize=64)
def _is_known_host(host: str, names: tuple[str, ...]) -> bool:
    try:
        parts = urlsplit(f"//{host}")
        name, _ = (parts.hostname or "").removesuffix("."), parts.port
        if parts.netloc != host or "@" in host:
            return False
        return name == "localhost" or name in names or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def is_cross_site(environ: WSGIEnvironment) -> bool:
    """Browsers send Sec-Fetch-Site to secure origins and Origin with every write. Scripts send neither."""
    if site := environ.get("HTTP_SEC_FETCH_SITE"):
        return site not in ("same-origin", "none")
    origin: str | None = environ.get("HTTP_ORIGIN")
    return origin is not None and origin.partition("://")[2] != environ.get("HTTP_HOST")


def limit_body(request: Request, limit: int) -> None:
    """Refuses a body past the limit: unread if it states its length, and otherwise as soon as it gets there."""
    environ = request.environ
    request.max_content_length = limit
    if "HTTP_TRANSFER_ENCODING" in environ and environ.get("wsgi.input_terminated"):
        _measure_chunked_body(environ, limit)
    length = environ.get("CONTENT_LENGTH") or "0"
    if not (length.isascii() and length.isdigit() and len(length) < 20):
        raise Invalid("The Content-Length header is not a number. Send the body's size in bytes.")
    if int(length) > limit:
        raise RequestEntityTooLarge
    if environ.get("CONTENT_LENGTH"):
        # Werkzeug then counts the bytes. Granian passes on a body that was cut short as if it were whole.
        environ.pop("wsgi.input_terminated", None)


def _measure_chunked_body(environ: WSGIEnvironment, limit: int) -> None:
    """Werkzeug would cut such a body at the limit and say nothing."""
    body = SpooledTemporaryFile(MAX_BODY_BYTES)  # noqa: SIM115  (it lives as long as the request)
    try:
        while body.tell() <= limit and (chunk := environ["wsgi.input"].read(_CHUNK_BYTES)):
            body.write(chunk)
    except OSError:
        raise Invalid("The request's body was cut short. Send it again.") from None
    environ.update({"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body})
    del environ["HTTP_TRANSFER_ENCODING"]
    body.seek(0)


def client_network(address: str | None) -> str:
    """What one subscriber holds: an IPv4 address, or an IPv6 /64."""
    address = (address or "").strip()
    try:
        # Some proxies add the port.
        has_port = address.startswith("[") or address.count(":") == 1
        ip = ipaddress.ip_address((urlsplit(f"//{address}").hostname or "") if has_port else address)
    except ValueError:
        return "unknown"
    if isinstance(ip, ipaddress.IPv4Address):
        return str(ip)
    return str(ip.ipv4_mapped or ipaddress.IPv6Network((int(ip), 64), strict=False))
