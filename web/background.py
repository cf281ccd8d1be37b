"""Runs a long task in a process of its own, so that it never holds the lock that typists' threads need.

A task is a generator function that takes a store. Its process ends with the worker, however that ends.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from core.errors import Unavailable, XiawenError
from core.importing.batch import chunks_of, spooled
from core.reading import Source
from core.server.embedded import python_program
from core.server.failures import REDIS_ERRORS, explain
from core.settings import Settings
from core.store import Store
from web.logs import hide_exception_text

T = TypeVar("T")
Task = Callable[..., Iterator[T]]

_NICENESS = 10


class Background:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def start(self, task: Task[T], *args: object, sources: Sequence[Source] = ()) -> T:
        """Returns the task's first item, or raises its refusal, and leaves it running. `sources` is passed by name."""
        process = self._launch(task, args, sources, first_only=True)
        try:
            first: T = next(_replies(process))
        finally:
            threading.Thread(target=_reap, args=(process,), daemon=True).start()
        return first

    def stream(self, task: Task[T], *args: object) -> Iterator[T]:
        """Yields each item. The task ends when its reader stops."""
        with self._launch(task, args, (), first_only=False) as process:
            yield from _replies(process)

    def _launch(
        self, task: Task[T], args: Sequence[object], sources: Sequence[Source], first_only: bool
    ) -> "subprocess.Popen[bytes]":
        import_path = [Path(__file__).parents[1], *(Path(entry).absolute() for entry in sys.path)]
        process = subprocess.Popen(
            [python_program(), "-P", "-c", f"from {__name__} import main; main()"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, import_path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert process.stdin is not None
        with suppress(BrokenPipeError):  # Its reply will say why.
            _send(process.stdin, (self._settings, task, args, [source.name for source in sources], first_only))
            for source in sources:
                with source.open() as file:
                    for chunk in chunks_of(file):
                        _send(process.stdin, chunk)
                _send(process.stdin, b"")
        return process


class Inline:
    """The same on the caller's thread, for a store that no other process can reach."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def start(self, task: Task[T], *args: object, sources: Sequence[Source] = ()) -> T:
        first, *_ = _call(task, self._store, args, sources)
        return first

    def stream(self, task: Task[T], *args: object) -> Iterator[T]:
        return task(self._store, *args)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    receive, reply = partial(pickle.load, sys.stdin.buffer), partial(_send, sys.stdout.buffer)
    try:
        with ExitStack() as files:
            settings, task, args, names, first_only = receive()
            sources = []
            for name in names:
                chunks = iter(receive, b"")
                sources.append(files.enter_context(spooled(name, chunks)))
                sum(map(len, chunks))  # what was past the limit
            threading.Thread(target=_end_with_worker, daemon=True).start()
            items = _call(task, Store.open(settings), args, sources)
            for item in items:
                reply(item)
                if first_only:
                    deque(items, maxlen=0)  # runs it to its end
        reply(StopIteration())
    except (EOFError, BrokenPipeError):
        os._exit(1)  # The worker has gone.
    except (XiawenError, *REDIS_ERRORS) as error:
        reply(error if isinstance(error, XiawenError) else explain(error))
    except Exception:
        log = logging.getLogger(__name__)
        log.addFilter(hide_exception_text)
        log.exception("A background task failed")


def _call(task: Task[T], store: Store, args: Sequence[object], sources: Sequence[Source]) -> Iterator[T]:
    return task(store, *args, sources=sources) if sources else task(store, *args)


def _replies(process: "subprocess.Popen[bytes]") -> Iterator[Any]:
    assert process.stdout is not None
    while True:
        try:
            item = pickle.load(process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise Unavailable("The work stopped before it could answer. Try again, and look in the log.") from None
        if isinstance(item, StopIteration):
            return
        if isinstance(item, XiawenError):
            raise item
        yield item


def _reap(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdout is not None
    with suppress(BrokenPipeError), process:
        process.stdout.read()


def _end_with_worker() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _send(pipe: IO[bytes], item: object) -> None:
    _Pickler(pipe).dump(item)
    pipe.flush()


class _Pickler(pickle.Pickler):
    def reducer_override(self, item: object) -> Any:
        """An error would otherwise be made again from its message, as though that were its template."""
        if isinstance(item, XiawenError):
            return Exception.__new__, (type(item), *item.args), vars(item)
        return NotImplemented
