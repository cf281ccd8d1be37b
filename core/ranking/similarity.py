"""How like the latest turns are the turns that a taught reply followed."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.ranking.cues import CUE_CHARS


class Likeness:
    def __init__(self, cues: Mapping[str, float], counts: Sequence[int], replies: int) -> None:
        """`cues` are the latest turns', with their weights, and `counts` how many of the `replies` have each."""
        order = np.argsort(numbers := _as_numbers("".join(cues)))
        weights, rarity = np.array(list(cues.values())), np.log1p(replies / np.maximum(counts, 1))
        worth, is_last = weights * rarity**2, weights == 1
        self.worth = dict(zip(cues, worth.tolist(), strict=True))
        self._cues = numbers[order]
        # What each cue adds to a reply that shares it. The columns are named in `score`.
        self._gains = np.array([worth, rarity, rarity * is_last, weights > 0, is_last]).T[order]

    def score(self, packed: Sequence[str]) -> list[tuple[float, float]]:
        """For each reply's cues, from 0 to 1: its similarity, which lifts its words, and its fit as a whole reply."""
        theirs, sizes = _as_numbers("".join(packed)), np.array(list(map(len, packed))) // CUE_CHARS
        places = np.searchsorted(self._cues, theirs).clip(max=len(self._cues) - 1)
        gains = self._gains[places] * (self._cues[places] == theirs)[:, None]
        shared = np.add.reduceat(gains, np.cumsum(sizes) - sizes)
        worth, rarity, last_rarity = (shared[:, :3] / self._gains[:, :3].sum(axis=0)).T
        cues, last_cues = (shared[:, 3:] / sizes[:, None]).T
        # A TF-IDF cosine. The rarity of a reply's other cues is not read, so their number stands for its length.
        similarity = worth * np.minimum(1, len(self._cues) / sizes) ** 0.5
        # A whole reply must answer all that was asked, and little else. The last turn alone may be the question.
        fit = np.maximum(rarity * cues**0.75, last_rarity * last_cues**0.75)
        return list(zip(similarity.tolist(), fit.tolist(), strict=True))


def _as_numbers(packed: str) -> np.ndarray:
    letters = np.frombuffer(packed.encode(), np.uint8).reshape(-1, CUE_CHARS)
    numbers: np.ndarray = letters @ (256 ** np.arange(CUE_CHARS, dtype=np.int64))
    return numbers
