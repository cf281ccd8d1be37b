"""What every part of the store shares: the client, the key names and the scripts."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from redis import RedisCluster
from redis.exceptions import NoScriptError

from core.store.connection import Client
from core.store.keys import Keyspace
from core.store.resharding import absent_key, scan_cluster

Script = Callable[[Sequence[Any], Sequence[str | bytes | int | float]], Any]
Command = tuple[str | bytes | int, ...]
Condition = tuple[Command, str | bytes]
"""A read, and the reply that it must give. An empty reply stands for none."""

_KEYS_A_SCAN = 1000


class Database:
    def __init__(self, client: Client, prefix: str) -> None:
        self.client = client
        self.keyspace = Keyspace(prefix)

    def script(self, name: str) -> Script:
        """The script lua/NAME.lua, to be called with its keys and arguments. On a cluster it gets one key more."""
        return partial(self._run, *_load(name))

    @contextmanager
    def overlapped(self) -> Iterator["Calls"]:
        """Lets Python go on working while Redis answers. On a cluster, each call waits until its reply is wanted."""
        if isinstance(self.client, RedisCluster):
            yield Calls(self, None)
            return
        pool = self.client.connection_pool
        connection: Any = pool.get_connection()
        try:
            yield Calls(self, connection)
        except BaseException:
            connection.disconnect()  # it may have a reply still to come
            raise
        finally:
            pool.release(connection)

    def ask(self, *command: str) -> Any:
        """One plain read. It is made at every key, so it goes round the client's bookkeeping, a third of its time."""
        with self.overlapped() as calls:
            return calls.read(*command)()

    def together(self, commands: Sequence[Command], only_if: Sequence[Condition] = ()) -> Any:
        """Runs commands on one cluster slot as one step, and gives their replies. None if a condition does not hold.

        Where the commands should work on a full Redis, let the first delete: a script may then go on writing.
        """
        words = [word for read, reply in only_if for word in (len(read), *read, reply)]
        words += [word for command in commands for word in (len(command), *command)]
        return self.script("together")([commands[0][1]], [len(only_if), *words])

    def scan(self, pattern: str) -> Iterator[bytes]:
        """Every key that matches, some perhaps twice."""
        if isinstance(self.client, RedisCluster):
            return scan_cluster(self.client, pattern, _KEYS_A_SCAN)
        return self.client.scan_iter(match=pattern, count=_KEYS_A_SCAN)

    def _run(self, code: str, sha: str, keys: Sequence[str], args: Sequence[str | bytes | int | float]) -> Any:
        if isinstance(self.client, RedisCluster):
            keys = [*keys, absent_key(self.keyspace.prefix, beside=keys[0])]
        try:
            return self.client.evalsha(sha, len(keys), *keys, *args)
        except NoScriptError:
            # EVAL reaches only the node that needs the script, where SCRIPT LOAD would need every node to be up.
            return self.client.eval(code, len(keys), *keys, *args)


class Calls:
    """Each method sends a command, and returns a function that waits for the reply. Call them all, in order."""

    def __init__(self, database: Database, connection: Any) -> None:
        self._database = database
        self._connection = connection

    def read(self, *command: str) -> Callable[[], Any]:
        if self._connection is None:
            return partial(self._database.client.execute_command, *command)
        self._connection.send_command(*command, check_health=False)
        return self._connection.read_response  # type: ignore[no-any-return]

    def script(self, name: str, key: str, argument: bytes) -> Callable[[], Any]:
        run = partial(self._database.script(name), [key], [argument])
        if self._connection is None:
            return run
        self._connection.send_command("EVALSHA", _load(name)[1], 1, key, argument, check_health=False)

        def reply() -> Any:
            try:
                return self._connection.read_response()
            except NoScriptError:
                return run()

        return reply


@cache
def _load(name: str) -> tuple[str, str]:
    code = (Path(__file__).parent / "lua" / f"{name}.lua").read_text("utf-8")
    return code, hashlib.sha1(code.encode(), usedforsecurity=False).hexdigest()
