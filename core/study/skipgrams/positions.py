"""The skip-grams of a sequence as tuples of positions, counted and reached without listing them.

Each position in turn is the head of a window, which holds the n + k - 1 positions after it. Each choice of n - 1
of those yields a gram. A gram's rank is its place, from 0, in that order, which is also NLTK's.
"""

from bisect import bisect_right
from collections.abc import Iterator
from math import comb

Gram = tuple[int, ...]


class Positions:
    def __init__(self, length: int, n: int, k: int) -> None:
        self.length = length
        self.n = n
        self.windows = max(length - n + 1, 0)  # A later head has too few positions after it.
        self.largest_k = max(length - n, 0) if n > 1 else 0
        self.k = min(k, self.largest_k)
        self.total = self._from_head(0)

    def window(self, head: int) -> range:
        """The head and the positions after it. The end of the sequence cuts the last k windows short."""
        return range(head, min(head + self.n + self.k, self.length))

    def ranks(self, head: int) -> range:
        """Of the grams that one window yields."""
        return range(self.total - self._from_head(head), self.total - self._from_head(head + 1))

    def total_up_to(self, k: int) -> int:
        """How many grams skip at most k positions."""
        return Positions(self.length, self.n, k).total if k >= 0 else 0

    def at(self, rank: int) -> Gram:
        if not 0 <= rank < self.total:
            raise IndexError(rank)
        head = bisect_right(range(self.windows), rank, key=lambda head: self.total - self._from_head(head)) - 1
        stop = self.window(head).stop
        # Counted from the window's last gram, the rank is a sum of binomials whose tops are distances from the
        # window's end: the combinatorial number system.
        rest = self.ranks(head).stop - 1 - rank
        gram = [head]
        for wanted in range(self.n - 1, 0, -1):
            distance = _largest_top(wanted, rest, below=stop - 1 - gram[-1])
            rest -= comb(distance, wanted)
            gram.append(stop - 1 - distance)
        return tuple(gram)

    def slice(self, offset: int, limit: int) -> Iterator[Gram]:
        if offset >= self.total or limit <= 0:
            return
        gram = self.at(offset)
        yield gram
        for _ in range(min(limit, self.total - offset) - 1):
            gram = self._after(gram)
            yield gram

    def _after(self, gram: Gram) -> Gram:
        """Moves the last position that has room to move, or else the head, and packs the rest behind it."""
        n = self.n
        slack = self.window(gram[0]).stop - n
        place = n - 1
        while place and gram[place] == slack + place:
            place -= 1
        return (*gram[:place], *range(gram[place] + 1, gram[place] + 1 + n - place))

    def _from_head(self, head: int) -> int:
        """How many grams begin at this head or later."""
        left, span = self.length - head, self.n + self.k
        if left < self.n:
            return 0
        # Any n of the last `span` positions are a gram. Each head before those has a whole window.
        return comb(min(left, span), self.n) + max(left - span, 0) * comb(span - 1, self.n - 1)


def skips(gram: Gram) -> int:
    return gram[-1] - gram[0] + 1 - len(gram)


def _largest_top(bottom: int, at_most: int, below: int) -> int:
    return bisect_right(range(below), at_most, key=lambda top: comb(top, bottom)) - 1
