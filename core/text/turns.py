"""The turns of a conversation."""

from typing import NamedTuple

CONTEXT_TURNS = 6


class Turn(NamedTuple):
    mine: bool
    text: str


class Line(NamedTuple):
    """A sentence that "me" wrote."""

    text: str
    conversation: str = ""  # a digest, or empty where the file does not tell conversations apart
    before: tuple[Turn, ...] = ()  # the latest turns of both sides, oldest first; empty unless "me" was named
