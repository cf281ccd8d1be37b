"""A short name for each conversation, which is the same in any export that holds it from its start.

The privacy guard counts these. Giving two conversations one name is safe, and giving one conversation two is not.
"""

from collections.abc import Iterable
from hashlib import blake2b

from core.importing.files.cells import as_key

# Conversations past this many are named with no memory of them, which can merge two but never splits one.
MOST_REMEMBERED = 500_000


class Digests:
    def __init__(self) -> None:
        self._by_id: dict[str, str] = {}
        self._copies: dict[str, int] = {}

    def of_id(self, value: str, text: str) -> str:
        """For a turn with this id. The first turn counts too, as unrelated files both number theirs from 1."""
        key = as_key(value)
        if len(key) > 64:
            key = _digest(key)
        if known := self._by_id.get(key):
            return known
        if len(self._by_id) >= MOST_REMEMBERED:
            return _digest(key)
        digest = self._by_id[key] = _digest(f"{key}\0{as_key(text)}")
        return digest

    def of_whole(self, texts: Iterable[str]) -> str:
        """For a conversation with no id, by its text and the number of its copies so far."""
        content = _digest("\0".join(texts))
        copies = self._copies.get(content, 0)
        if copies or len(self._copies) < MOST_REMEMBERED:
            self._copies[content] = copies + 1
        return _digest(f"{content}\0{copies}") if copies else content


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()
