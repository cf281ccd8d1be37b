"""Long work on a model, which any process may take over.

A job's ledger holds a token, and only writes that carry it are applied. Whoever takes a job over puts a new token
there, which shuts out the last process at once, dead or alive. The lease only shows that somebody is at work.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

import msgspec

from core.errors import XiawenError
from core.store.database import Command, Condition, Database
from core.store.failures import REDIS_ERRORS, in_words
from core.store.heartbeat import heartbeat
from core.store.models import Model, no_such_model
from core.store.writes import Ledger, LedgerClosed

LEASE_SECONDS = 3
# A ledger also holds the id of each chunk's first sentence, under the chunk's offset.
_STANDING_FIELDS = "fingerprint", "closed", "done", "removed", "0", "last_id", "problem", "approving"


class Progress(NamedTuple):
    done: int
    total: int


class Standing(NamedTuple):
    """Where a job stood when it was read."""

    token: str
    alive: bool
    cancelled: bool
    done: int
    removed: int | None
    approving: bool
    first_id: int
    last_id: int | None
    problem: tuple[str, dict[str, str]] | None


class Job:
    def __init__(self, database: Database, model: Model, name: str, token: str = "") -> None:
        """`token` is what the ledger held when it was read."""
        self._database = database
        self._model = model
        self._keys = database.keyspace.model(model.id)
        self._lease = self._keys.lease + name
        self.key = self._keys.ledger + name
        self.token = token

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.key, self.token)

    def standing(self) -> Standing:
        reads: list[Command] = [("EXISTS", self._lease), ("HMGET", self.key, *_STANDING_FIELDS)]
        alive, (token, closed, done, removed, first_id, last_id, problem, approving) = self._database.together(reads)
        return Standing(
            token=(token or b"").decode(),
            alive=bool(alive),
            cancelled=bool(closed),
            done=int(done or 0),
            removed=removed and int(removed),
            approving=bool(approving),
            first_id=int(first_id or 1),
            last_id=last_id and int(last_id),
            problem=problem and tuple(msgspec.json.decode(problem)),
        )

    def write(self, *commands: Command) -> None:
        """Applies them together, or raises if the job has passed to somebody else."""
        totals = self._keys.totals
        is_ours: list[Condition] = [(("EXISTS", totals), "1"), (("HGET", self.key, "fingerprint"), self.token)]
        if self._database.together(commands, only_if=is_ours) is None:
            raise taken_over() if self._database.client.exists(totals) else no_such_model(self._model.name)

    def note(self, field: Literal["done", "removed"], count: int) -> None:
        self.write(("HSET", self.key, field, count))

    def end(self) -> None:
        self.write(("DEL", self.key, self._lease))

    def take(self, *commands: Command, token: str = "") -> None:
        """Shuts out whoever had the job, and applies the commands in the same step."""
        token = token or secrets.token_hex(8)
        self.write(
            ("DEL", self._lease),
            *commands,
            ("HDEL", self.key, "problem"),
            ("HSET", self.key, "fingerprint", token),
        )
        self.token = token

    @contextmanager
    def running(self) -> Iterator[None]:
        """Holds the lease, and leaves the cause of a failure in the ledger."""
        last_words: list[Command] = [("DEL", self._lease)]
        try:
            with heartbeat(self._renew, LEASE_SECONDS):
                yield
        except REDIS_ERRORS as error:
            cause = in_words(error)
            last_words.append(
                ("HSET", self.key, "problem", msgspec.json.encode([cause.template, cause.values], enc_hook=str))
            )
            raise
        finally:
            with suppress(XiawenError, *REDIS_ERRORS):
                self.write(*last_words)

    def _renew(self) -> None:
        self.write(("DEL", self._lease), ("SET", self._lease, 1, "EX", LEASE_SECONDS))


def seize(database: Database, model: Model, name: str, from_start: bool) -> Job:
    """Takes a job from whoever has it, to go on from where it stands or to begin again."""
    job = Job(database, model, name)
    while True:
        job.token = job.standing().token
        with suppress(LedgerClosed):
            job.take(("HSET" if from_start else "HSETNX", job.key, "done", 0))
            return job


def taken_over() -> LedgerClosed:
    return LedgerClosed("This work was cancelled or taken over elsewhere. Look at the model's imports for its state.")
