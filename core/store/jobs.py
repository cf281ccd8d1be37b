"""Long work on a model, which any process may take over.

A job's ledger holds a token, and only writes that carry it are applied. So whoever takes a job over fences the last
process at once, dead or alive. The lease decides nothing: it only shows that somebody is at work.
"""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec

from core.errors import XiawenError
from core.server.failures import REDIS_ERRORS, explain
from core.store.database import Database
from core.store.models import Model, no_such_model
from core.store.writes import Ledger, LedgerClosed

LEASE_SECONDS = 3
_BEATS_A_LEASE = 6

Command = tuple[str | bytes | int, ...]


class Progress(NamedTuple):
    done: int
    total: int


class Job:
    def __init__(self, database: Database, model: Model, name: str, token: str = "") -> None:
        """`token` is what the ledger held when it was read."""
        self._database = database
        self._model = model
        self._keys = database.keys.model(model.id)
        self._lease = self._keys.lease(name)
        self.key = self._keys.ledger(name)
        self.token = token

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.key, self.token)

    def write(self, *commands: Command) -> None:
        """Applies them together, or raises if the job has passed to somebody else."""
        words = [word for command in commands for word in (len(command), *command)]
        outcome = self._database.script("job")([self._keys.totals, self.key], [self.token, *words])
        if outcome == b"gone":
            raise no_such_model(self._model.name)
        if outcome == b"closed":
            raise taken_over()

    def take(self, *commands: Command, token: str = "") -> None:
        """Fences whoever had the job, and applies the commands in the same step."""
        token = token or secrets.token_hex(8)
        self.write(
            ("DEL", self._lease),  # first: a full Redis lets a script go on once it has deleted
            *commands,
            ("HDEL", self.key, "problem"),
            ("HSET", self.key, "fingerprint", token),
        )
        self.token = token

    @contextmanager
    def running(self) -> Iterator[None]:
        """Holds the lease, and leaves the cause of a failure in the ledger."""
        ended = threading.Event()

        def beat() -> None:
            while not ended.wait(LEASE_SECONDS / _BEATS_A_LEASE):
                with suppress(XiawenError, *REDIS_ERRORS):
                    self._renew()

        self._renew()
        heart = threading.Thread(target=beat, daemon=True)
        heart.start()
        last_words: list[Command] = [("DEL", self._lease)]
        try:
            yield
        except REDIS_ERRORS as error:
            cause = explain(error)
            last_words.append(
                ("HSET", self.key, "problem", msgspec.json.encode([cause.template, cause.values], enc_hook=str))
            )
            raise
        finally:
            ended.set()
            heart.join()
            with suppress(XiawenError, *REDIS_ERRORS):
                self.write(*last_words)

    def _renew(self) -> None:
        self.write(("DEL", self._lease), ("SET", self._lease, 1, "EX", LEASE_SECONDS))


class Standing(NamedTuple):
    """A job as it was read."""

    token: str
    alive: bool
    closed: bool
    done: int
    removed: int | None
    first_id: int
    last_id: int | None
    problem: tuple[str, dict[str, str]] | None


def read_jobs(database: Database, model: Model, names: list[str]) -> list[Standing]:
    keys = database.keys.model(model.id)
    reads = database.client.pipeline(transaction=False)
    for name in names:
        # In this order, a job that ends between the two reads is not taken for an interrupted one.
        reads.exists(keys.lease(name))
        reads.hmget(keys.ledger(name), ["fingerprint", "closed", "done", "removed", "0", "last_id", "problem"])
    replies = reads.execute()
    return [
        Standing(
            token=(token or b"").decode(),
            alive=bool(alive),
            closed=bool(closed),
            done=int(done or 0),
            removed=removed and int(removed),
            first_id=int(first_id or 1),
            last_id=last_id and int(last_id),
            problem=problem and tuple(msgspec.json.decode(problem)),
        )
        for alive, (token, closed, done, removed, first_id, last_id, problem) in zip(
            replies[::2], replies[1::2], strict=True
        )
    ]


def taken_over() -> LedgerClosed:
    return LedgerClosed("This work was cancelled or taken over elsewhere. Look at the model's imports for its state.")
