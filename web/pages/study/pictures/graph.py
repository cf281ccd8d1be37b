"""A word, its followers and theirs, in three columns."""

from typing import NamedTuple

from core.study.explore.walk import Branch
from web.pages.study.pictures.labels import clip, text_width

_FONT_SIZE = 14
_ROW = 30
_GAPS = (74, 34)  # The first holds each edge's probability.
_MARGIN = 3


class Node(NamedTuple):
    words: tuple[str, ...]  # From the root to here.
    label: str
    probability: float
    x: int
    y: int  # Of its middle.
    width: int
    edge: str  # An SVG path from its parent.


class Graph:
    def __init__(self, root: Branch) -> None:
        columns = [[root], root.branches, [twig for branch in root.branches for twig in branch.branches]]
        self._widths = [max(map(_width, column)) for column in columns if column]
        self.width = sum(self._widths) + sum(_GAPS[: len(self._widths) - 1]) + 2 * _MARGIN
        self.height = _height(root) + 2 * _MARGIN
        self.nodes: list[Node] = []
        self._place(root, None, _MARGIN)

    def _place(self, branch: Branch, parent: Node | None, top: int) -> None:
        depth = len(parent.words) if parent else 0
        x, y, edge = _MARGIN, top + _height(branch) // 2, ""
        if parent:
            start = parent.x + parent.width
            x = start + _GAPS[depth - 1]
            edge = f"M{start} {parent.y}C{start + 20} {parent.y} {start + 10} {y} {start + _GAPS[-1]} {y}H{x}"
        words = (*parent.words, branch.word) if parent else (branch.word,)
        node = Node(words, _label(branch), branch.probability, x, y, self._widths[depth], edge)
        self.nodes.append(node)
        for child in branch.branches:
            self._place(child, node, top)
            top += _height(child)


def _label(branch: Branch) -> str:
    return clip(branch.word, 7)


def _width(branch: Branch) -> int:
    return max(text_width(_label(branch), _FONT_SIZE) + 16, 48)


def _height(branch: Branch) -> int:
    return sum(map(_height, branch.branches)) + 6 if branch.branches else _ROW
