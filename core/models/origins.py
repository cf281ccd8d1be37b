"""Decides which lines of an import are guarded, and which of them count as one conversation."""

from typing import NamedTuple, Self

from msgspec.structs import replace

from core.ranking.cues import pack_cues
from core.store import Model
from core.store.keys import digest
from core.store.records import Origin, Record, Trust, make_record, with_origin
from core.text.turns import Line

NEAR_LINES = 20


class Queued(NamedTuple):
    """A line that waits to be taught. Of the other side's turns, only their cues are in it."""

    text: str
    conversation: str = ""
    cues: str | None = None  # None where the import was not read as conversations

    @classmethod
    def of(cls, line: Line, with_me: bool) -> Self:
        return cls(line.text, line.conversation, pack_cues(line.before) if with_me else None)

    def encode(self) -> str:
        """A sentence holds no tab."""
        return (
            "\t".join(field for field in self if field is not None) if any(self[1:]) or self.cues == "" else self.text
        )

    @classmethod
    def decode(cls, line: str) -> Self:
        return cls(*line.split("\t"))


class Origins:
    """Give it an import's lines in order.

    Where a file does not tell conversations apart, each block of NEAR_LINES counts as one. A line that repeats a detail
    or a line of the block before belongs to that block, so that no boundary makes two witnesses of one customer.
    """

    def __init__(self, model: Model, import_id: str, approved: bool) -> None:
        self.model, self._import_id = model, import_id
        self._trust = Trust.APPROVED if approved else Trust.GUARDED
        self._lines = 0
        self._voice = self._last_voice = ""
        self._said: set[str] = set()
        self._last_said: set[str] = set()

    def record(self, line: Queued) -> Record:
        return self.assign(make_record(self.model, line.text, import_id=self._import_id), line)

    def assign(self, record: Record, line: Queued) -> Record:
        if self._trust is Trust.APPROVED and line.cues is None:
            return record
        if self._lines % NEAR_LINES == 0:
            # Not by the import's id: the same lines in a later, longer export must not vouch for themselves.
            self._last_voice, self._voice = self._voice, digest(str(self._lines), line.text)
            self._last_said, self._said = self._said, set()
        self._lines += 1
        guarded = with_origin(
            record, Origin(self._trust, line.conversation or self._voice, line.cues or ""), self.model
        )
        assert guarded.origin is not None
        if not (details := guarded.origin.details) and line.cues is None:
            return record
        if not line.conversation:
            keys = record.cut.keys
            said = {record.cut.joined_keys, *(keys[place] for place in details)}
            if not said.isdisjoint(self._last_said):
                return replace(guarded, origin=replace(guarded.origin, voice=self._last_voice))
            self._said |= said
        return guarded
