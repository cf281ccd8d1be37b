"""Derives counts from stored sentences. Teaching adds a tally, and forgetting takes the same one away."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from core.ranking import guard
from core.store.records import Origin, Record, Trust
from core.store.runs import runs_of
from core.text.units import GAP, START, detail_masks, stretch_units, stretches

# A word with more followers than this has them ranked as well, so that reading its best stays cheap.
FEW_FOLLOWERS = 32
_TAGS = {Trust.GUARDED: guard.GUARDED, Trust.VISITOR: guard.VISITOR, Trust.WITHHELD: guard.WITHHELD}


class Vouched(Struct):
    """The words of one sentence whose voice is counted too."""

    voice: str  # empty where nobody's counts
    is_visitor: bool
    pairs: list[str | int]  # four items a word: the word before, the word, and for each of them 1 if it is a detail


class Tally(Struct):
    tokens: int
    words: dict[str, int]
    followers: dict[str, dict[str, int]]
    ends: dict[str, int]
    spellings: list[tuple[str, str, int]]
    runs: list[str]  # bucket, run, bucket, run...
    vouched: list[Vouched]


def tally(records: Iterable[Record]) -> Tally:
    words: list[str] = []
    pairs: list[tuple[str, str]] = []
    ends: list[str] = []
    spellings: list[tuple[str, str]] = []
    runs: list[str] = []
    vouched: list[Vouched] = []
    for record in records:
        keys, origin = record.cut.keys, record.origin
        spellings += record.cut.spellings
        tag, masks = "", []
        if origin and origin.trust is not Trust.APPROVED:
            tag = _TAGS[origin.trust] + origin.voice[: guard.TAG_VOICE_CHARS].ljust(guard.TAG_VOICE_CHARS, "-")
            masks = detail_masks(keys, origin.details)
            vouched.append(_vouched(keys, origin))
        for number, stretch in enumerate(stretches(keys)):
            if len(stretch) > 1:
                words += stretch[1:]
                pairs += pairwise(stretch)
                ends.append(stretch[-1])
                runs += runs_of(stretch_units(stretch), tag, masks[number] if masks else 0)
    return Tally(
        tokens=len(words),
        words=Counter(words),
        followers=_rows(pairs),
        ends=Counter(ends),
        spellings=[(headword, form, count) for (headword, form), count in Counter(spellings).items()],
        runs=runs,
        vouched=vouched,
    )


def _vouched(keys: list[str], origin: Origin) -> Vouched:
    pairs: list[str | int] = []
    for place, (before, word) in enumerate(zip([START, *keys], keys, strict=False)):
        if word:
            pairs += before or GAP, word, (place - 1 in origin.details) * 1, (place in origin.details) * 1
    return Vouched("" if origin.trust is Trust.WITHHELD else origin.voice, origin.trust is Trust.VISITOR, pairs)


def _rows(pairs: list[tuple[str, str]]) -> dict[str, dict[str, int]]:
    rows: dict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), count in Counter(pairs).items():
        rows[first][second] = count
    return rows
