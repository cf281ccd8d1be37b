"""One process's use of the embedded server: keeps it alive, and starts it when it is not running."""

import os
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import redis

from core.errors import Unavailable
from core.store.embedded import config
from core.store.embedded.alerts import FILE_SHRANK
from core.store.embedded.files import has_shrunk, record_length, refuse_incomplete
from core.store.embedded.folder import Folder, is_locked, locked_if_free, try_lock
from core.store.embedded.log import add_to_log, read_log, trim_log
from core.store.embedded.program import choose_program

_POLL_SECONDS = 0.003
_LONGEST_SOCKET_PATH = 100  # The kernel's limit is 104 bytes on macOS, and 108 on Linux.
_FULL_DISK_BYTES = 1 << 20


class EmbeddedServer:
    def __init__(self, data_dir: Path, key_prefix: str) -> None:
        if sys.platform == "win32":
            raise Unavailable("Xiawen cannot run a Redis of its own on Windows. Start one, and set XIAWEN_REDIS_URL.")
        self._folder = Folder.within(data_dir)
        self._key_prefix = key_prefix
        self._claim: weakref.finalize[[], EmbeddedServer] | None = None

    def ensure_running(self, patience: float, *, wait_for_data: bool = False) -> None:
        """Returns once the server answers. With `wait_for_data`, time spent loading does not count against patience."""
        try:
            self._start_and_wait(patience, wait_for_data)
        except OSError as error:
            raise Unavailable(
                "The data folder {folder} cannot be used: {cause}. Mend that, or set XIAWEN_DATA_DIR.",
                folder=self._folder.path.parent,
                cause=error.strerror,
            ) from error

    def release(self) -> None:
        """Lets the server stop, unless others use it. The end of the process does the same."""
        if self._claim:
            self._claim()

    def open_socket(self, timeout: float | None) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.settimeout(timeout)
            with _short_path(self._folder.path / config.SOCKET_NAME) as path:
                connection.connect(str(path))
        except OSError:
            connection.close()
            raise
        return connection

    def disk_is_full(self) -> bool:
        return self._folder.path.exists() and shutil.disk_usage(self._folder.path).free < _FULL_DISK_BYTES

    def _start_and_wait(self, patience: float, wait_for_data: bool) -> None:
        deadline = time.monotonic() + patience
        started = False
        while True:
            kept = False
            if self._try_claim():
                with locked_if_free(self._folder.start_lock) as my_turn:
                    kept = my_turn and is_locked(self._folder.keeper_lock)
                    if my_turn and not kept:
                        if is_locked(self._folder.server_lock):
                            self._ask(b"SHUTDOWN", patience)  # It has lost its keeper, so nothing would ever stop it.
                        elif started:
                            raise self._start_failure()
                        else:
                            self._start_keeper()
                            started = True
            reply = self._ask(b"PING", patience) if kept else b""
            loading = reply.startswith(b"-LOADING")
            if reply and not loading:
                return
            if loading and wait_for_data:
                deadline = time.monotonic() + patience
            if time.monotonic() > deadline:
                raise redis.BusyLoadingError() if loading else redis.TimeoutError()
            time.sleep(_POLL_SECONDS)

    def _try_claim(self) -> bool:
        """Joins the server's users. This fails only for a moment, while the keeper counts them or stops the server."""
        if self._claim and self._claim.alive:
            return True
        _make_private(self._folder.path)
        self._folder.register_prefix(self._key_prefix)
        if lock := try_lock(self._folder.users_lock, shared=True):
            self._claim = weakref.finalize(self, lock.close)
            self._claim.atexit = False  # Other exit handlers may still need the server.
        return lock is not None

    def _start_keeper(self) -> None:
        refuse_incomplete(self._folder)
        options = [word for name, value in config.OPTIONS.items() for word in (f"--{name}", value)]
        program = choose_program(self._folder)
        keeper = [str(python_program()), "-S", "-m", "core.store.embedded.keeper"]
        self._folder.log.touch(mode=0o600)
        trim_log(self._folder)
        if has_shrunk(self._folder):
            add_to_log(self._folder, FILE_SHRANK)
            record_length(self._folder)
        with self._folder.log.open("ab") as log:
            subprocess.run(
                [*keeper, str(config.PURGE_SECONDS), program, *options],
                cwd=self._folder.path,
                env=python_environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                umask=0o077,
                start_new_session=True,  # Out of reach of Ctrl+C in this terminal.
            )

    def _start_failure(self) -> Unavailable:
        lines = read_log(self._folder).strip().splitlines()
        return Unavailable(
            "The embedded Redis stopped as it started. Its log, {log}, ends: {line}",
            log=self._folder.log,
            line=lines[-1] if lines else "",
        )

    def _ask(self, command: bytes, timeout: float) -> bytes:
        """Returns the start of the reply, or nothing if the server gives none."""
        try:
            with self.open_socket(timeout) as connection:
                connection.sendall(command + b"\r\n")
                return connection.recv(256)
        except (ConnectionError, FileNotFoundError, TimeoutError, BlockingIOError):
            return b""


def _make_private(folder: Path) -> None:
    data_dir = folder.parent
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder that has other uses, such as a home folder or /tmp, is not ours to close.
    if not any(data_dir.iterdir()) and not data_dir.stat().st_mode & stat.S_ISVTX:
        with suppress(PermissionError):
            data_dir.chmod(0o700)
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.stat().st_uid != os.geteuid():
        # Even root is refused: it would leave files that the owner cannot open.
        raise Unavailable("The data in {folder} belongs to another user. Run Xiawen as that user.", folder=folder)
    folder.chmod(0o700)


@contextmanager
def _short_path(path: Path) -> Iterator[Path]:
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        yield path
        return
    with tempfile.TemporaryDirectory(dir="/tmp") as private:  # TMPDIR may be too long as well.
        link = Path(private, path.name)
        link.symlink_to(path)
        yield link


def python_program() -> Path:
    """Under a WSGI server that embeds Python, such as uWSGI, `sys.executable` is that server."""
    executable = Path(sys.executable)
    return executable if executable.name.lower().startswith("python") else Path(sys.exec_prefix, "bin", "python3")


def python_environment() -> dict[str, str]:
    """For a child process that must import what this one does."""
    import_path = [Path(__file__).parents[3], *(Path(entry).absolute() for entry in sys.path)]
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, import_path))}
