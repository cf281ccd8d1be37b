"""server.log, to which the server, its keeper and its users all append. It is kept from one start to the next."""

import time
from contextlib import suppress

from core.store.embedded.folder import Folder

MAX_BYTES = 1 << 20


def read_log(folder: Folder) -> str:
    return folder.log.read_text(errors="replace") if folder.log.exists() else ""


def add_to_log(folder: Folder, line: str) -> None:
    with suppress(OSError):  # The disk may be full.
        folder.log.touch(mode=0o600)
        with folder.log.open("a") as log:
            log.write(f"Xiawen {time.strftime('%d %b %Y %H:%M:%S')} # {line}\n")


def trim_log(folder: Folder) -> None:
    """Keeps the newer half of a long log. It is done in place, since the server holds the file open."""
    with suppress(OSError):
        if folder.log.stat().st_size > MAX_BYTES:
            with folder.log.open("r+b") as log:
                newer = log.read()[-MAX_BYTES // 2 :].partition(b"\n")[2]
                log.seek(0)
                log.write(newer)
                log.truncate()
