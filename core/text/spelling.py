"""Chooses among the ways in which a word was written."""

from msgspec import Struct

from core.text.cut import OPENING_CAPITAL

_ALWAYS_CAPITAL = frozenset(["i", "i'm", "i'll", "i've", "i'd"])


class Forms(Struct, array_like=True):
    total: int  # of the word, however it was written
    provenance: str = ""  # see core/ranking/guard.py
    counts: tuple[tuple[str, int], ...] = ()  # of the forms that differ from its key, most frequent first

    @property
    def plain(self) -> int:
        return self.total - sum(count for _, count in self.counts)


def usual_spelling(key: str, forms: Forms | None) -> str:
    if forms:
        for form, count in forms.counts:
            if form != OPENING_CAPITAL and count > forms.plain:
                return form
    return key.capitalize() if key in _ALWAYS_CAPITAL else key
