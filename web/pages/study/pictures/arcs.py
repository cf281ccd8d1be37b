"""A sentence as a row of boxes, with arcs that join a gram's tokens."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.study.skipgrams.positions import Gram
from web.pages.study.pictures.labels import clip, text_width

_FONT_SIZE = 16
_TOP = 62  # Of the boxes. Arcs rise from here.
_GAP = 8
_MARGIN = 10
_CONTEXT = 12  # Tokens drawn on each side of those that matter.


class Box(NamedTuple):
    position: int
    label: str
    x: int
    width: int
    stands_for: int  # More than one token, where a stretch is left out.

    @property
    def middle(self) -> int:
        return self.x + self.width // 2


class ArcPicture:
    """Draws the tokens at the `needed` positions and near them, so that its size does not grow with the text."""

    top = _TOP

    def __init__(self, texts: Sequence[str], needed: Iterable[int]) -> None:
        drawn = {near for position in set(needed) for near in range(position - _CONTEXT, position + _CONTEXT + 1)}
        starts = sorted(
            start for start in {0, *drawn, *(position + 1 for position in drawn)} if 0 <= start < len(texts)
        )
        self.boxes: dict[int, Box] = {}
        x = _MARGIN
        for start, stop in pairwise([*starts, len(texts)]):
            label = clip(texts[start], 12) if stop == start + 1 else "⋯"
            width = max(text_width(label, _FONT_SIZE) + 16, 36)
            self.boxes[start] = Box(start, label, x, width, stop - start)
            x += width + _GAP
        self.width = x - _GAP + _MARGIN

    def band(self, window: range) -> tuple[int, int]:
        """The left edge and the width of a frame around the window."""
        first, last = self.boxes[window[0]], self.boxes[window[-1]]
        return first.x - _GAP // 2, last.x + last.width - first.x + _GAP

    def arcs(self, gram: Gram) -> str:
        """An SVG path. The more that an arc skips, the higher it goes."""
        path = []
        for left, right in pairwise(gram):
            start, end = self.boxes[left].middle + 3, self.boxes[right].middle - 3
            peak = _TOP - min(14 + 18 * (right - left), 76)
            lean = (end - start) // 6
            path.append(f"M{start} {_TOP}C{start + lean} {peak} {end - lean} {peak} {end} {_TOP}")
        return "".join(path)
