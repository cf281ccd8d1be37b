"""The embedded server's files, and the locks by which its processes know of each other.

The kernel drops a lock when its holder dies, however it dies, so no lock is ever stale.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

if sys.platform != "win32":
    import fcntl


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.users_lock = path / "users.lock"  # Shared by every Xiawen process that uses the server.
        self.start_lock = path / "start.lock"  # Held while a user looks for a keeper, or starts one.
        self.keeper_lock = path / "keeper.lock"  # Held by the keeper.
        self.server_lock = path / "server.lock"  # Held by the server itself, so that there are never two.
        self.written_by = path / "written-by"
        self.log = path / "server.log"
        self.append_only = path / "appendonlydir"
        self.manifest = self.append_only / "appendonly.aof.manifest"
        self.last_length = path / "last-length"  # Of the newest append-only file. It also shows that there was one.
        self.purge_failed = path / "purge-failed"  # Exists from a purge that fails until one succeeds.
        self._prefixes = path / "prefixes"

    @classmethod
    def within(cls, data_dir: Path) -> "Folder":
        return cls(data_dir.absolute() / "redis")

    def register_prefix(self, prefix: str) -> None:
        """Tells the keeper where to look for erasure marks."""
        self._prefixes.mkdir(mode=0o700, exist_ok=True)
        (self._prefixes / prefix.encode().hex()).touch(mode=0o600)

    def prefixes(self) -> list[str]:
        return [bytes.fromhex(file.name).decode() for file in self._prefixes.glob("[0-9a-f]*")]


def try_lock(path: Path, *, shared: bool = False) -> FileIO | None:
    """Returns None if the lock is taken. A lock lasts until its file is closed, here and in every child."""
    file = FileIO(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+")
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


@contextmanager
def locked_if_free(path: Path) -> Iterator[bool]:
    file = try_lock(path)
    try:
        yield file is not None
    finally:
        if file is not None:
            # Closing alone would leave the lock with any child that another thread forked meanwhile.
            fcntl.flock(file, fcntl.LOCK_UN)
            file.close()


def is_locked(path: Path) -> bool:
    with locked_if_free(path) as free:
        return not free
