"""A model that lasts only as long as one command, for work that needs the real store and must leave no trace."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import redis

from core.errors import Unavailable
from core.store import Model, Store
from core.store.embedded.config import SOCKET_NAME
from core.store.embedded.program import usable_programs
from core.store.heartbeat import heartbeat
from core.store.staging import LEASE_SECONDS

# Ends the server when its standard input closes, which happens however this process ends.
_TIED_TO_US = '"$@" & read -r _; kill -9 $!'


@contextmanager
def scratch_model(store: Store) -> Iterator[tuple[Store, Model]]:
    """On a server of its own, so that it takes no room or time from `store`. Where none can run, it is staged there."""
    if sys.platform != "win32" and (found := next(usable_programs(), None)):
        with private_store(found[0]) as private:
            yield private, private.models.create("scratch")
        return
    store.staging.renew_lease()
    model = Model(store.staging.add(), "scratch")
    try:
        with heartbeat(store.staging.renew_lease, LEASE_SECONDS):
            yield store, model
    finally:
        store.staging.discard(model.id)
        store.models.finish_deletions()
        store.staging.release_lease()


@contextmanager
def private_store(program: Path) -> Iterator[Store]:
    """An empty store that writes nothing to disk."""
    with TemporaryDirectory(prefix="xiawen-", dir="/tmp") as folder:  # TMPDIR may be too long for a socket's path.
        options = ["--port", "0", "--unixsocket", SOCKET_NAME, "--save", "", "--logfile", "/dev/null"]
        with (
            subprocess.Popen(["sh", "-c", _TIED_TO_US, "sh", program, *options], cwd=folder, stdin=subprocess.PIPE),
            closing(redis.Redis.from_url(f"unix://{folder}/{SOCKET_NAME}", protocol=2)) as client,
        ):
            yield _once_it_answers(client)


def _once_it_answers(client: redis.Redis) -> Store:
    for _ in range(3000):
        with suppress(redis.ConnectionError):
            return Store(client, "scratch")
        time.sleep(0.005)
    raise Unavailable("A temporary Redis server did not start. Check that redis-server runs, and /tmp takes files.")
