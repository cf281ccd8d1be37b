"""Lets a retried request have the reply that it missed, and change nothing again."""

from collections.abc import Callable
from typing import cast

from core.credentials import digest
from core.store import Store

_KEPT_SECONDS = 3600


def reply_once(store: Store, request: str, answer: Callable[[], bytes]) -> bytes:
    key = store.keys.reply(digest(request))
    reply = cast(bytes | None, store.client.get(key))
    if reply is None:
        reply = answer()
        store.client.set(key, reply, ex=_KEPT_SECONDS)
    return reply
