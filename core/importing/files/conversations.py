"""The turns of any format, followed conversation by conversation, and given as the lines that "me" wrote."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence

from core.importing.files.digests import MOST_REMEMBERED
from core.text.sentence import MAX_SENTENCE_CHARS
from core.text.turns import CONTEXT_TURNS, Line, Turn

# Past this, the conversation that has been silent longest loses its earlier turns. It keeps its digest.
_MAX_OPEN_SIZE = 32_000_000
_TURN_OVERHEAD = 150

RawTurn = tuple[int, str, bool, str]
"""A line or row number, the text as the file has it, whether it is mine, and its conversation's digest."""


class Conversations:
    def __init__(self, *, with_context: bool) -> None:
        self.count = 0  # of those in which "me" speaks
        self.their_turns = 0
        self.their_checksum = hashlib.sha256()
        self._with_context = with_context
        self._counted: set[str] = set()
        self._open: OrderedDict[str, tuple[Turn, ...]] = OrderedDict()
        self._open_size = 0

    def lines(self, turns: Iterable[RawTurn], sentences_of: Callable[[int, str], Sequence[str]]) -> Iterator[Line]:
        latest = ""
        before: tuple[Turn, ...] = ()
        my_turns = 0
        for number, text, mine, conversation in turns:
            if not (sentences := sentences_of(number, text)):
                continue
            if self._with_context:
                whole = " ".join(sentences)
                before = self._add(conversation, Turn(mine, whole[-MAX_SENTENCE_CHARS:]))
                if not mine:
                    self.their_turns += 1
                    self.their_checksum.update(f"{my_turns} {whole}\n".encode())
                    continue
                my_turns += 1
            if conversation != latest:
                latest = conversation
                self._count(conversation)
            for sentence in sentences:
                yield tuple.__new__(Line, (sentence, conversation, before))  # twice as fast as `Line(...)`

    def _count(self, conversation: str) -> None:
        if conversation and conversation not in self._counted:
            self.count += 1
            if len(self._counted) < MOST_REMEMBERED:
                self._counted.add(conversation)

    def _add(self, conversation: str, turn: Turn) -> tuple[Turn, ...]:
        """Returns the turns before it."""
        before = self._open.pop(conversation, ())
        self._open[conversation] = (*before, turn)[-CONTEXT_TURNS:]
        self._open_size += _size(turn) - (_size(before[0]) if len(before) == CONTEXT_TURNS else 0)
        while self._open_size > _MAX_OPEN_SIZE:
            self._open_size -= sum(map(_size, self._open.popitem(last=False)[1]))
        return before


def _size(turn: Turn) -> int:
    return len(turn.text) + _TURN_OVERHEAD
