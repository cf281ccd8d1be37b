"""Lets a retried request have the answer that it missed, and change nothing again."""

from collections.abc import Callable
from typing import cast

from core.store.keys import credential_hash
from core.store.part import StorePart

_KEPT_SECONDS = 3600


class Receipts(StorePart):
    def answer_once(self, request: str, answer: Callable[[], bytes]) -> bytes:
        key = self._keyspace.receipt + credential_hash(request)
        given = cast(bytes | None, self._client.get(key))
        if given is None:
            given = answer()
            self._client.set(key, given, ex=_KEPT_SECONDS)
        return given
