"""The records of the owner's token, the signing secret, sign-in links and the owner's sessions.

All are fields of the registry, beside the models and their keys, so that one read tells who is calling and what about.
"""

import secrets
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from core.store.access_keys import AccessKey, decode_key, key_field
from core.store.keys import credential_hash
from core.store.models import Model, decode_model, model_field
from core.store.part import StorePart

PassKind = Literal["link", "session"]


class Records(NamedTuple):
    """What the registry holds for one request. Whatever it lacks is None."""

    token: bytes | None
    secret: bytes | None
    model: Model | None
    sessions: list[bytes | None]
    keys: list[AccessKey | None]


class StoredCredentials(StorePart):
    def look_up(self, model_name: str = "", sessions: Sequence[str] = (), key_secrets: Sequence[str] = ()) -> Records:
        fields = *(_pass_field("session", session) for session in sessions), *map(key_field, key_secrets)
        token, secret, model, *rest = self._registry.get("token", "secret", model_field(model_name), *fields)
        opened, keys = rest[: len(sessions)], rest[len(sessions) :]
        return Records(token, secret, model and decode_model(model), opened, [key and decode_key(key) for key in keys])

    def make(self, name: Literal["token", "secret"]) -> bytes:
        """Of several processes that race to make it, all get the same."""
        self._registry.add(name, new_secret())
        return bytes(self._registry.get(name)[0])

    def set_token(self, token: str) -> None:
        self._registry.set("token", token)

    def add_pass(self, kind: PassKind, record: str) -> str:
        """A pass is a sign-in link or a session. Returns the secret that finds this one again."""
        secret = new_secret()
        self._registry.set(_pass_field(kind, secret), record)
        return secret

    def read_pass(self, kind: PassKind, secret: str) -> bytes | None:
        return self._registry.get(_pass_field(kind, secret))[0] or None

    def remove_pass(self, kind: PassKind, secret: str) -> bool:
        return self._registry.remove(_pass_field(kind, secret))

    def drop_passes(self, unless: Callable[[bytes], bool] = lambda _: False) -> None:
        passes = self._registry.matching("pass:*")
        self._registry.remove(*(field for field, record in passes.items() if not unless(record)))


def new_secret() -> str:
    return secrets.token_hex(24)


def _pass_field(kind: PassKind, secret: str) -> str:
    return f"pass:{kind}:{credential_hash(secret)}"
