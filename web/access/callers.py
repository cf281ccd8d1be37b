"""Who may do what. This is the whole policy."""

import enum
from dataclasses import dataclass

from core.store.models import Model


class Right(enum.Enum):
    PUBLIC = enum.auto()  # Concerns no model.
    READ = enum.auto()  # The model's counts.
    TYPE = enum.auto()  # Suggestions, and one's own messages.
    TEACH = enum.auto()
    OWNER = enum.auto()


@dataclass(slots=True)
class Caller:
    person: str
    is_owner: bool = False
    invited_to: tuple[str, ...] = ()  # Model ids.
    widget_of: str | None = None  # The id of the one model that a widget key opens.

    def may(self, right: Right, model: Model | None = None) -> bool:
        if self.is_owner or right is Right.PUBLIC:
            return True
        if model is None or right is Right.OWNER:
            return False
        if self.widget_of is not None:
            return right is Right.TYPE and model.id == self.widget_of
        return (model.public or model.id in self.invited_to) and (model.teachable or right is not Right.TEACH)
