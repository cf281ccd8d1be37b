"""The embedded server's parent: a detached process that purges erased text, and stops the server after its last user.

It runs in the server's folder, with the arguments PURGE_SECONDS PROGRAM OPTION... Keeper and server end together.
"""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from core.store.embedded import config
from core.store.embedded.files import record_length
from core.store.embedded.folder import Folder, is_locked, locked_if_free, try_lock

_TICK_SECONDS = 0.1
_STOP_SECONDS = 10
_PR_SET_PDEATHSIG = 1


def main(purge_seconds: float, command: list[str]) -> None:
    # Relative paths keep to this folder even if another takes its name.
    folder = Folder(Path())
    keeper_lock = try_lock(folder.keeper_lock)
    server_lock = try_lock(folder.server_lock)
    if keeper_lock is None or server_lock is None:
        return
    if os.fork():
        os._exit(0)  # The starter waits for this half, and so knows that the locks are held.
    # A rewrite that was cut short leaves a copy of the data, which no later purge would touch.
    for leftover in folder.path.glob("temp-*"):
        leftover.unlink()
    server = subprocess.Popen(command, pass_fds=[server_lock.fileno()], preexec_fn=_stop_when_parent_dies)
    server_lock.close()
    try:
        _keep(server, folder, purge_seconds)
    finally:
        _stop(server)
        record_length(folder)


def _keep(server: subprocess.Popen[bytes], folder: Folder, purge_seconds: float) -> None:
    # The client library takes longer to import than the server takes to start, so it comes second.
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    from core.store.embedded.upkeep import Upkeep
    from core.store.erasure import needs_purge

    client = redis.Redis(unix_socket_path=config.SOCKET_NAME, protocol=2, retry=Retry(NoBackoff(), 0))
    upkeep = Upkeep(client, folder)
    last_used = next_purge = time.monotonic()
    while server.poll() is None:
        time.sleep(_TICK_SECONDS)
        now = time.monotonic()
        if is_locked(folder.users_lock):
            last_used = now
        idle = now - last_used >= config.LINGER_SECONDS
        purged = False
        if idle or now >= next_purge:
            # If the server is still loading, or busy, the next tick tries again.
            with suppress(redis.RedisError):
                purged = upkeep.run(stopping=idle)
                next_purge = now + purge_seconds
        if idle:
            # Newcomers wait at this lock, so none is handed a server that is stopping.
            with locked_if_free(folder.users_lock) as unused:
                # A user may have come, erased and gone during the purge. If it failed, the mark awaits the next start.
                if unused and not (purged and needs_purge(client, folder.prefixes())):
                    _stop(server)


def _stop(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    try:
        server.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        server.kill()  # Every answered write is already on disk.
        server.wait()


def _stop_when_parent_dies() -> None:
    """Only Linux offers this. Elsewhere the next user to connect replaces a server that has lost its keeper."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2:])
