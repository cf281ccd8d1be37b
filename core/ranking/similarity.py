"""How like the latest turns are the turns that a taught reply followed."""

from collections.abc import Mapping, Sequence
from math import fsum, log


class Likeness:
    def __init__(self, cues: Mapping[str, float], counts: Sequence[int], replies: int) -> None:
        """`cues` are the latest turns', with their weights, and `counts` how many of the `replies` have each."""
        rarity = {cue: log(1 + replies / max(count, 1)) for cue, count in zip(cues, counts, strict=True)}
        self.worth = {cue: weight * rarity[cue] ** 2 for cue, weight in cues.items()}
        self._most = fsum(self.worth.values())
        last_turn = {cue: rarity[cue] for cue, weight in cues.items() if weight == 1}
        self._readings = [(each, fsum(each.values())) for each in (rarity, last_turn)]

    def score(self, its_cues: Sequence[str]) -> tuple[float, float]:
        """Two numbers from 0 to 1: its similarity, which lifts a reply's words, and its fit as a whole reply."""
        shared = self.worth.keys() & its_cues
        # A TF-IDF cosine. The rarity of the reply's other cues is not read, so their number stands for its length.
        similarity = (
            fsum(map(self.worth.__getitem__, shared)) / self._most * min(1.0, len(self.worth) / len(its_cues)) ** 0.5
        )
        # A whole reply must answer all that was asked, and little else. The last turn alone may be the question.
        fit = 0.0
        for rarity, most in self._readings:
            common = rarity.keys() & shared
            fit = max(fit, fsum(map(rarity.__getitem__, common)) / most * (len(common) / len(its_cues)) ** 0.75)
        return similarity, fit
