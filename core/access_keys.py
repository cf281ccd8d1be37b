"""Revocable keys to one model: invitations for people, and widget keys for other sites."""

import re
import secrets
import time
from collections.abc import Iterable
from typing import Literal
from urllib.parse import urlsplit

import msgspec

from core.credentials import digest
from core.errors import Conflict, Invalid, NotFound, TooLarge
from core.store import Store
from core.store.models import Model

MAX_KEYS = 100
MAX_ORIGINS = 20
MAX_LABEL_CHARS = 100

Kind = Literal["invitation", "widget"]

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f:]+")


class AccessKey(msgspec.Struct, frozen=True):
    id: str  # Names the key in lists and addresses, and opens nothing.
    secret: str
    kind: Kind
    model_id: str  # Not the name: a new model of the same name inherits no key.
    model_name: str
    label: str
    origins: tuple[str, ...]
    created: float


decode_key = msgspec.json.Decoder(AccessKey).decode


def key_field(secret: str) -> str:
    return f"key:{digest(secret)}"


class AccessKeys:
    def __init__(self, store: Store) -> None:
        self._client = store.client
        self._registry = store.keys.registry

    def create(
        self, model: Model, kind: Kind, label: str = "", origins: Iterable[str] = (), once: str | None = None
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
        keys = self.all(model)
        key_id = digest(repr((model.id, kind, label, sites, once))) if once else secrets.token_hex(16)
        if made := next((key for key in keys if key.id == key_id), None):
            return made
        if len(keys) >= MAX_KEYS:
            raise Conflict("A model has at most {limit} keys. Revoke one first.", limit=MAX_KEYS)
        secret = secrets.token_hex(16)
        key = AccessKey(key_id, secret, kind, model.id, model.name, label, sites, time.time())
        self._client.hset(self._registry, key_field(secret), msgspec.json.encode(key))
        return key

    def all(self, model: Model) -> list[AccessKey]:
        """Oldest first."""
        keys = (decode_key(record) for _, record in self._client.hscan_iter(self._registry, match="key:*", count=1000))
        return sorted({key for key in keys if key.model_id == model.id}, key=lambda key: (key.created, key.id))

    def revoke(self, model: Model, key_id: str) -> None:
        fields = [key_field(key.secret) for key in self.all(model) if key.id == key_id]
        if not fields:
            raise NotFound("This model has no such key. It may have been revoked already.")
        self._client.hdel(self._registry, *fields)

    def revoke_all(self, model: Model) -> None:
        if keys := self.all(model):
            self._client.hdel(self._registry, *(key_field(key.secret) for key in keys))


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
