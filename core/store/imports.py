"""What each import was to teach, how far it has come, and the sentences that it has yet to teach."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from enum import StrEnum
from itertools import pairwise
from typing import cast

import msgspec
from msgspec import Struct

from core.errors import Conflict, NotFound
from core.store.database import Command
from core.store.erasure import erasing
from core.store.jobs import Job, taken_over
from core.store.models import Model
from core.store.part import StorePart

_CLOSED_SECONDS = 24 * 3600

Block = tuple[int, bytes]
"""The offset of some sentences in their import, and the sentences, packed."""


class State(StrEnum):
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"
    APPROVING = "approving"
    UNDOING = "undoing"
    PARTLY_UNDONE = "partly undone"


class Part(Struct, frozen=True):
    """One file of an import."""

    name: str
    checksum: str = msgspec.field(name="digest")  # of its sentences
    count: int
    skipped: dict[str, int] = {}  # rows, by the reason
    with_me: bool = False  # whether it was read as conversations


class Import(Struct, frozen=True, omit_defaults=True):
    id: str
    parts: tuple[Part, ...]
    created: float
    done: int = 0
    removed: int | None = None  # None until an undo begins
    cancelled: bool = False
    alive: bool = False
    problem: tuple[str, dict[str, str]] | None = None  # the template and values of what interrupted it
    token: str = ""
    approved: bool = False  # whether its text is offered as it is
    approving: bool = False
    first_id: int = 1  # of its sentences, among which other sentences may lie
    last_id: int | None = None

    @property
    def total(self) -> int:
        return sum(part.count for part in self.parts)

    @property
    def name(self) -> str:
        return ", ".join(part.name for part in self.parts)

    @property
    def state(self) -> State:
        if self.removed is not None:
            return State.UNDOING if self.alive else State.PARTLY_UNDONE
        if self.approving and self.alive:
            return State.APPROVING
        if self.done >= self.total:
            return State.DONE
        if self.cancelled:
            return State.CANCELLED
        return State.RUNNING if self.alive else State.INTERRUPTED

    @property
    def is_resumable(self) -> bool:
        return self.removed is None and self.done < self.total


def pack(sentences: list[str]) -> bytes:
    return zlib.compress("\n".join(sentences).encode(), level=1)


def _unpack(block: bytes) -> list[str]:
    return zlib.decompress(block).decode().split("\n")


class Imports(StorePart):
    def all(self, model: Model) -> list[Import]:
        """Newest first."""
        records = [
            self._with_progress(model, plan) for plan in self._client.hvals(self._keyspace.model(model.id).imports)
        ]
        return sorted(records, key=lambda record: (-record.created, record.id))

    def get(self, model: Model, id: str) -> Import:
        stored = self._client.hget(self._keyspace.model(model.id).imports, id) if id.isascii() else None
        if stored is None:
            raise NotFound("{model} has no such import. It may have been undone already.", model=model.name)
        return self._with_progress(model, stored)

    def put(self, model: Model, record: Import, token: str = "") -> Job:
        """Records an import that is new, or one from a backup."""
        job = Job(self._database, model, record.id)
        commands: list[Command] = [
            ("DEL", job.key),
            ("HSET", job.key, "done", record.done),
            self._write_plan(model, record),
        ]
        if record.cancelled:
            commands.append(("HSET", job.key, "closed", 1))
        if record.removed is not None:
            commands.append(("HSET", job.key, "removed", record.removed))
        if record.last_id is not None:
            commands.append(("HSET", job.key, "0", record.first_id, "last_id", record.last_id))
        job.take(*commands, token=token)
        return job

    def reopen(self, model: Model, record: Import) -> Job:
        job = self._job(model, record)
        job.take(("HDEL", job.key, "closed", "approving"))
        return job

    def close(self, model: Model, record: Import, *, to_undo: bool = False) -> Job:
        """No sentence of it is taught after this."""
        job = self._job(model, record)
        undoing: list[Command] = [("HSETNX", job.key, "removed", 0), ("UNLINK", self._queue(model, record))]
        with erasing(self._database) if to_undo else nullcontext():
            job.take(("HSET", job.key, "closed", 1), *(undoing if to_undo else ()))
        return job

    def begin_approving(self, model: Model, record: Import) -> Job:
        job = self._job(model, record)
        job.take(("HSET", job.key, "approving", 1))
        return job

    def amend(self, model: Model, record: Import, job: Job) -> None:
        """Stores a change to its parts, or its approval."""
        job.write(self._write_plan(model, record), ("HDEL", job.key, "approving"))

    def finish(self, model: Model, record: Import, job: Job) -> None:
        """Drops the queue, and the ledger's entry for each chunk."""
        first_id, last_id = self._client.hmget(job.key, ["0", "last_id"])
        kept = ("done", record.total, "fingerprint", job.token, "0", first_id or 1, "last_id", last_id or 0)
        job.write(("UNLINK", job.key, self._queue(model, record)), ("HSET", job.key, *kept))

    def drop(self, model: Model, record: Import, job: Job) -> None:
        """The ledger stays closed for a while, in case a stalled process still means to write its first chunk."""
        keys = self._keyspace.model(model.id)
        job.write(
            ("HDEL", keys.imports, record.id),
            ("UNLINK", job.key, keys.lease + record.id),
            ("HSET", job.key, "closed", 1),
            ("EXPIRE", job.key, _CLOSED_SECONDS),
        )

    def enqueue(self, model: Model, record: Import, job: Job, blocks: Iterable[Block]) -> None:
        """An empty block at the offset of the import's total marks the queue as whole."""
        for offset, packed in blocks:
            job.write(("HSET", self._queue(model, record), offset, packed))

    def blocks(self, model: Model, record: Import) -> Iterator[Block]:
        """The queue as it is stored. It ends early, and so is not whole, if a block is dropped meanwhile."""
        for offset in self._offsets(model, record):
            packed = self._client.hget(self._queue(model, record), str(offset))
            if not isinstance(packed, bytes):
                return
            yield offset, packed

    def check_queued(self, model: Model, record: Import) -> None:
        """A crash may leave a queue without its end, and a backup of a running import one without its start."""
        offsets = self._offsets(model, record)
        if record.total not in offsets or offsets[0] > record.done:
            raise Conflict("The rest of this import's text is not stored. Import the same files again to finish it.")

    def queued(self, model: Model, record: Import, job: Job, start: int) -> Iterator[tuple[int, list[str]]]:
        """Each block that reaches past `start`, whole, with its offset. Asking for the next drops the last."""
        queue = self._queue(model, record)
        offsets = self._offsets(model, record)
        if record.total not in offsets:
            raise taken_over()
        for offset, end in pairwise(offsets):
            if end > start:
                packed = cast(bytes | None, self._client.hget(queue, str(offset)))
                if packed is None:
                    raise taken_over()
                yield offset, _unpack(packed)
            job.write(("HDEL", queue, offset))

    def scrub(self, model: Model, import_id: str, text: str) -> None:
        """Blanks a forgotten sentence in its import's queue, which keeps the whole block that it stopped in."""
        queue = self._keyspace.model(model.id).queue + import_id
        done = Job(self._database, model, import_id).standing().done
        for offset in (offset for offset in map(int, self._client.hkeys(queue)) if offset < done):
            while packed := cast(bytes | None, self._client.hget(queue, str(offset))):
                lines = enumerate(_unpack(packed), offset)
                scrubbed = pack(["" if at < done and line.partition("\t")[0] == text else line for at, line in lines])
                swap: list[Command] = [("HDEL", queue, offset), ("HSET", queue, offset, scrubbed)]
                if self._database.together(swap, only_if=[(("HGET", queue, offset), packed)]) is not None:
                    break

    def _write_plan(self, model: Model, record: Import) -> Command:
        plan = Import(record.id, record.parts, record.created, approved=record.approved)
        return "HSET", self._keyspace.model(model.id).imports, record.id, msgspec.json.encode(plan)

    def _offsets(self, model: Model, record: Import) -> list[int]:
        return sorted(map(int, self._client.hkeys(self._queue(model, record))))

    def _job(self, model: Model, record: Import) -> Job:
        return Job(self._database, model, record.id, record.token)

    def _queue(self, model: Model, record: Import) -> str:
        return self._keyspace.model(model.id).queue + record.id

    def _with_progress(self, model: Model, stored: bytes | str) -> Import:
        plan = msgspec.json.decode(stored, type=Import)
        return msgspec.structs.replace(plan, **self._job(model, plan).standing()._asdict())
