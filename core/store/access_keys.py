"""The records of invitations and widget keys."""

from typing import Literal

import msgspec

from core.errors import NotFound
from core.store.keys import credential_hash
from core.store.part import StorePart

KeyKind = Literal["invitation", "widget"]


class AccessKey(msgspec.Struct, frozen=True):
    id: str  # Names the key in lists and addresses, and opens nothing.
    secret: str
    kind: KeyKind
    model_id: str  # Not the name: a new model of the same name inherits no key.
    model_name: str
    label: str
    origins: tuple[str, ...]
    created: float


decode_key = msgspec.json.Decoder(AccessKey).decode


def key_field(secret: str) -> str:
    return f"key:{credential_hash(secret)}"


class AccessKeys(StorePart):
    def add(self, key: AccessKey) -> None:
        self._registry.set(key_field(key.secret), msgspec.json.encode(key))

    def of(self, model_id: str) -> list[AccessKey]:
        """Oldest first."""
        keys = map(decode_key, self._registry.matching("key:*").values())
        return sorted((key for key in keys if key.model_id == model_id), key=lambda key: (key.created, key.id))

    def revoke(self, model_id: str, key_id: str) -> None:
        if not self._registry.remove(*(key_field(key.secret) for key in self.of(model_id) if key.id == key_id)):
            raise NotFound("This model has no such key. It may have been revoked already.")
