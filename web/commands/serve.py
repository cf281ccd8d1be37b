import errno
import gc
import logging
import multiprocessing
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

import click

from core.access.credentials import LINK_SECONDS, Credentials
from core.errors import Invalid
from core.settings import Settings
from web.commands._alerts import watch_alerts
from web.commands._shared import open_models
from web.commands.login import sign_in_link
from web.logs import hide_exception_text

_CONNECTIONS = 4096  # Each may have a thread, which starts on demand.
_WORKING_THREADS = 64
_OPEN_FILES = 10_240  # The most that macOS gives. A shell's usual limit is 256 or 1,024, and a connection takes one.
_HEADER_BYTES = 96 * 1024  # With the address, which may have 64 KB.
_MAX_DEFAULT_WORKERS = 4
_STOP_SECONDS = 2
# While another thread computes, a typist's waits this long after each Redis call. Python's default is 5 ms.
_SWITCH_SECONDS = 0.0005
# Python's default would collect during every suggestion, and walk all the caches every few seconds.
# With these, a collection is rare, and walks little more than what is new since the last.
_COLLECTION_THRESHOLDS = 20_000, 0, 5000


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on; 0.0.0.0 for all.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--workers", type=click.IntRange(min=1), help="How many processes.  [default: one a core, up to 4]")
def command(host: str, port: int, workers: int | None) -> None:
    """Serve the pages and the API."""
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.http import HTTP1Settings
    from granian.log import LogLevels

    _allow_more_open_files()
    address, port = _claim_address(host, port)
    # Opened here, so that a fault is told once and in words. It also keeps the embedded server up between workers.
    store = open_models()
    credentials = Credentials(store, Settings.from_environment())
    url = _url(address, port)
    store.installation.remember_address(url)

    server = Granian(
        "xiawen",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(max_buffer_size=_HEADER_BYTES),
        websockets=False,
        workers=workers or min(os.cpu_count() or 1, _MAX_DEFAULT_WORKERS),
        blocking_threads=_CONNECTIONS,
        backlog=_CONNECTIONS,
        backpressure=_CONNECTIONS,
        respawn_failed_workers=True,
        workers_kill_timeout=_STOP_SECONDS,
        log_level=LogLevels.error,
    )
    threading.Thread(target=watch_alerts, args=(Settings.from_environment(),), daemon=True).start()
    threading.Thread(target=_announce, args=(url, credentials), daemon=True).start()
    server.serve(target_loader=_load_app, wrap_loader=False)


def _claim_address(host: str, port: int) -> tuple[str, int]:
    """Granian would share a busy port with another of its kind, and the two would take turns to answer."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0])  # IPv4 first.
        with socket.create_server(address, family=family) as trial:
            address = trial.getsockname()
        if sys.platform == "linux":
            # There the workers bind only once they have loaded. Until then this turns a second server away.
            holder = click.get_current_context().with_resource(socket.socket(family))
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            holder.bind(address)
        return str(address[0]), int(address[1])
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Invalid(
                "Port {port} is in use. Stop what is on it, or give another with --port.", port=port
            ) from None
        raise Invalid(
            "Cannot listen on {host} port {port}: {cause}. Check --host and --port.",
            host=host,
            port=port,
            cause=getattr(error, "strerror", None) or "not a host name",
        ) from None


def _url(address: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _announce(url: str, credentials: Credentials) -> None:
    """Prints the address once it answers."""
    parts = urlsplit(url)
    while True:
        with suppress(OSError), socket.create_connection((parts.hostname, parts.port or 80)):
            break
        time.sleep(0.05)
    click.echo(f"Xiawen is at {url}")
    # Anywhere else, the link would end up in a log.
    if sys.stdout.isatty():
        click.echo(f"Sign in as its owner, within {LINK_SECONDS // 60} minutes: {sign_in_link(credentials, url)}")
    else:
        click.echo("To sign in as its owner, run: xiawen login")


def _load_app() -> WSGIApplication:
    """Runs in each worker."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    granian_log = logging.getLogger("_granian")
    granian_log.handlers = [logging.StreamHandler(sys.stderr)]
    granian_log.handlers[0].addFilter(hide_exception_text)

    from web.app import create_app
    from web.stalls import StallGuard

    app = create_app()
    gc.freeze()  # The word lists stay for good, and a collection that walked them would hold up a typist.
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    sys.setswitchinterval(_SWITCH_SECONDS)
    threading.Thread(target=_load_pinyin, daemon=True).start()
    return StallGuard(app, turns=_WORKING_THREADS, waits_per_address=_CONNECTIONS // 4)


def _allow_more_open_files() -> None:
    if sys.platform != "win32":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(_OPEN_FILES, ceiling)), ceiling))


def _load_pinyin() -> None:
    """Beside the first requests. On first use it would hold up every typist of this worker."""
    from core.ranking import pinyin

    pinyin.warm_up()
    gc.freeze()


def _end_with_parent() -> None:
    """Even one that is killed outright, and cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
