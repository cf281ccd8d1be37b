"""Revocable keys to one model: invitations for people, and widget keys for other sites."""

import re
import secrets
import time
from collections.abc import Iterable
from urllib.parse import urlsplit

from core.errors import Conflict, Invalid, TooLarge
from core.store import Model, Store
from core.store.access_keys import AccessKey, KeyKind
from core.store.keys import credential_hash

MAX_KEYS = 100
MAX_ORIGINS = 20
MAX_LABEL_CHARS = 100

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f:]+")


def make_key(
    store: Store, model: Model, kind: KeyKind, label: str = "", origins: Iterable[str] = (), once: str | None = None
) -> AccessKey:
    """Asked again with the same `once`, it gives the key that it made before."""
    sites = tuple(dict.fromkeys(clean_origin(origin) for origin in origins if origin.strip()))
    label = " ".join(label.split())
    if kind == "widget" and not sites:
        raise Invalid("A widget key needs the sites that may use it. Give one, such as https://help.example.com.")
    if kind == "invitation" and sites:
        raise Invalid("An invitation has no sites. Leave them out, or make a widget key.")
    if len(sites) > MAX_ORIGINS:
        raise TooLarge("A key lists at most {limit} sites. Make a second key.", limit=MAX_ORIGINS)
    if len(label) > MAX_LABEL_CHARS or not label.isprintable():
        raise Invalid("A key's label is at most {limit} printable characters. Change it.", limit=MAX_LABEL_CHARS)
    keys = store.access_keys.of(model.id)
    key_id = credential_hash(repr((model.id, kind, label, sites, once))) if once else secrets.token_hex(16)
    if made := next((key for key in keys if key.id == key_id), None):
        return made
    if len(keys) >= MAX_KEYS:
        raise Conflict("A model has at most {limit} keys. Revoke one first.", limit=MAX_KEYS)
    key = AccessKey(key_id, secrets.token_hex(16), kind, model.id, model.name, label, sites, time.time())
    store.access_keys.add(key)
    return key


def clean_origin(address: str) -> str:
    """The origin of a page's address, as a browser writes it in the Origin header."""
    try:
        parts = urlsplit(address.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not _HOST.fullmatch(host) or parts.scheme not in _DEFAULT_PORTS:
        raise Invalid(
            "{address} is not a site's address. Write it in full and with no wildcard, as in https://help.example.com.",
            address=repr(address[:100]),
        )
    origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
    return origin if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{origin}:{port}"
