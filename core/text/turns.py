"""The turns of a conversation."""

from typing import NamedTuple

CONTEXT_TURNS = 6


class Turn(NamedTuple):
    mine: bool
    text: str
