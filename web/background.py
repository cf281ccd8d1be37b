"""Runs a long task in a process of its own, so that it never competes with typists for a worker's interpreter.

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
from typing import IO, Any, TypeVar

from core.errors import Unavailable, XiawenError
from core.importing.checked import chunks_of, spooled
from core.importing.files.inputs import InputFile
from core.settings import Settings
from core.store import Store
from core.store.embedded.server import python_environment, python_program
from core.store.failures import REDIS_ERRORS, in_words
from web.logs import hide_exception_text

T = TypeVar("T")
Task = Callable[..., Iterator[T]]

_NICENESS = 10


class Background:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def start(self, task: Task[T], *args: object, files: Sequence[InputFile] = ()) -> T:
        """Returns the task's first item, or raises its refusal, and leaves it running. `files` is passed by name."""
        process = self._launch(task, args, files, first_only=True)
        try:
            first: T = next(_results(process))
        finally:
            threading.Thread(target=_reap, args=(process,), daemon=True).start()
        return first

    def stream(self, task: Task[T], *args: object) -> Iterator[T]:
        """Yields each item. The task ends when its reader stops."""
        with self._launch(task, args, (), first_only=False) as process:
            yield from _results(process)

    def _launch(
        self, task: Task[T], args: Sequence[object], files: Sequence[InputFile], first_only: bool
    ) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [python_program(), "-P", "-c", f"from {__name__} import main; main()"],
            env=python_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert process.stdin is not None
        with suppress(BrokenPipeError):  # Its reply will say why.
            _send(process.stdin, (self._settings, task, args, [file.name for file in files], first_only))
            for file in files:
                with file.open() as stream:
                    for chunk in chunks_of(stream):
                        _send(process.stdin, chunk)
                _send(process.stdin, b"")
        return process


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    receive, reply = partial(pickle.load, sys.stdin.buffer), partial(_send, sys.stdout.buffer)
    try:
        with ExitStack() as stack:
            settings, task, args, names, first_only = receive()
            files = []
            for name in names:
                chunks = iter(receive, b"")
                files.append(stack.enter_context(spooled(name, chunks)))
                sum(map(len, chunks))  # what was past the limit
            threading.Thread(target=_end_with_worker, daemon=True).start()
            items = run_task(task, Store.open(settings), args, files)
            for item in items:
                reply(item)
                if first_only:
                    deque(items, maxlen=0)  # runs it to its end
        reply(StopIteration())
    except (EOFError, BrokenPipeError):
        os._exit(1)  # The worker has gone.
    except (XiawenError, *REDIS_ERRORS) as error:
        reply(error if isinstance(error, XiawenError) else in_words(error))
    except Exception:
        log = logging.getLogger(__name__)
        log.addFilter(hide_exception_text)
        log.exception("A background task failed")


def run_task(task: Task[T], store: Store, args: Sequence[object], files: Sequence[InputFile]) -> Iterator[T]:
    return task(store, *args, files=files) if files else task(store, *args)


def _results(process: "subprocess.Popen[bytes]") -> Iterator[Any]:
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
    pickle.dump(item, pipe)
    pipe.flush()
