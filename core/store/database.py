"""What every part of the store shares: the client, the key names and the scripts."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from redis import RedisCluster
from redis.exceptions import NoScriptError

from core.server.connection import Client
from core.server.erasure import erasing
from core.store.keys import Keys

Script = Callable[[Sequence[str], Sequence[str | bytes | int | float]], Any]
Command = tuple[str | bytes | int, ...]


class Database:
    def __init__(self, client: Client, prefix: str) -> None:
        self.client = client
        self.keys = Keys(prefix)

    def script(self, name: str) -> Script:
        """The script lua/NAME.lua, to be called with its keys and arguments."""
        return partial(self._run, *_load(name))

    def strings_and_script(
        self, strings: Sequence[str], name: str, keys: Sequence[str], args: Sequence[str | bytes]
    ) -> tuple[list[bytes], Any]:
        """Reads strings of one slot and runs a read-only script: in one round trip, where one server has both."""
        if not isinstance(self.client, RedisCluster):
            both = self.client.pipeline(transaction=False).mget(strings)
            with suppress(NoScriptError):
                found, reply = both.evalsha(_load(name)[1], len(keys), *keys, *args).execute()
                return [string or b"" for string in found], reply
        return [cast(bytes, string or b"") for string in self.client.mget(strings)], self.script(name)(keys, args)

    def together(self, key: str, commands: Sequence[Command], only_if: tuple[str | bytes, bytes] = ("", b"")) -> Any:
        """Runs commands in the key's slot as one step. Gives None unless the field `only_if` has that value."""
        words = [word for command in commands for word in (len(command), *command)]
        return self.script("together")([key], [*only_if, *words])

    def erasing(self) -> AbstractContextManager[None]:
        """Wraps the deletion of text, so that it leaves the server's files as well."""
        return erasing(self.client, self.keys.prefix)

    def _run(self, source: str, sha: str, keys: Sequence[str], args: Sequence[str | bytes | int | float]) -> Any:
        try:
            return self.client.evalsha(sha, len(keys), *keys, *args)
        except NoScriptError:
            # EVAL reaches only the node that needs the script, where SCRIPT LOAD would need every node to be up.
            return self.client.eval(source, len(keys), *keys, *args)


@cache
def _load(name: str) -> tuple[str, str]:
    source = (Path(__file__).parent / "lua" / f"{name}.lua").read_text("utf-8")
    return source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
