"""A conversation's turns as callers send them, to the API and from the pages alike."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field

from core.ranking.cues import latest
from core.text import turns


class Turn(Struct, forbid_unknown_fields=True):
    speaker: Literal["me", "them"] = field(name="from")
    text: str


def turns_of(given: Sequence[Turn]) -> list[turns.Turn]:
    return [turns.Turn(turn.speaker == "me", turn.text) for turn in given]


def context_of(given: Sequence[Turn]) -> tuple[turns.Turn, ...]:
    """As much of them as a suggestion reads."""
    return latest(turns_of(given[-turns.CONTEXT_TURNS :])) if given else ()
