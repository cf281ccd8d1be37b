"""What a model's derived keys should hold, worked out in memory from its sentences."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from core.store.keys import ModelKeys
from core.store.sentences import Stored
from core.store.tally import FEW_FOLLOWERS, tally
from core.text.units import GAP, START

Table = dict[bytes, int]
"""A hash's fields with their values, or a sorted set's members with their scores."""


class Kind(NamedTuple):
    label: str
    is_hash: bool = False


# By their names in ModelKeys.
KINDS = {
    "totals": Kind("totals", is_hash=True),
    "words": Kind("word counts"),
    "alphabet": Kind("the word index"),
    "ends": Kind("sentence ends", is_hash=True),
    "followers": Kind("pair counts", is_hash=True),
    "ranked": Kind("ranked followers"),
    "initials": Kind("completion counts"),
    "spellings": Kind("spellings"),
    "runs": Kind("runs of words"),
    "authors": Kind("the author index"),
}


class Expected:
    def __init__(self, keys: ModelKeys) -> None:
        self._prefixes = {name: getattr(keys, name) for name in KINDS}
        self._totals: Counter[str] = Counter()
        self._words: dict[str, int] = {}
        self._ends: dict[str, int] = {}
        self._followers: dict[str, dict[str, int]] = defaultdict(dict)
        self._initials: dict[str, dict[str, int]] = defaultdict(dict)
        self._spellings: dict[str, dict[str, int]] = defaultdict(dict)
        self._authors: dict[str, dict[str, int]] = defaultdict(dict)
        # Runs are most of a model. As lines of bytes they take a fraction of the room that strings would.
        self._runs: dict[int, dict[str, bytearray]] = {1: defaultdict(bytearray), -1: defaultdict(bytearray)}
        self._repeats: dict[str, int] = {}  # by bucket, for those unchanged since they were counted
        self._last_table: tuple[str, Table] | None = None

    def count(self, sentences: list[Stored], sign: int) -> None:
        """Adds the sentences, or with a sign of -1 takes them away."""
        if not sentences:
            return
        self._last_table = None
        counts = tally(record.cut for _, record in sentences)
        self._totals.update(
            sentences=sign * len(sentences), tokens=sign * counts.tokens, runs=sign * len(counts.runs) // 2
        )
        for id, record in sentences:
            if record.author:
                _add(self._authors[record.author], str(id), sign * id)
        for table, changes in ((self._words, counts.words), (self._ends, counts.ends)):
            for word, by in changes.items():
                _add(table, word, sign * by)
        for word, row in counts.followers.items():
            self._count_followers(word, row, sign)
        for slot, form, by in counts.spellings:
            _add(self._spellings[slot], form, sign * by)
        runs, buckets = self._runs[sign], counts.runs[::2]
        for bucket, run in zip(buckets, counts.runs[1::2], strict=True):
            runs[bucket] += f"{run}\n".encode()
        for bucket in self._repeats.keys() & buckets if self._repeats else ():
            del self._repeats[bucket]

    def keys(self) -> Iterator[str]:
        """Every key that should exist, and perhaps some that should be empty. The totals come last."""
        suffixes: dict[str, Iterable[str]] = {
            "words": [""],
            "alphabet": [""],
            "ends": [""],
            "followers": self._followers,
            "ranked": (word for word, row in self._followers.items() if len(row) > FEW_FOLLOWERS),
            "initials": self._initials,
            "spellings": self._spellings,
            "authors": self._authors,
            "runs": self._runs[1],
            "totals": [""],
        }
        return (self._prefixes[name] + suffix for name, each in suffixes.items() for suffix in each)

    def locate(self, key: str) -> tuple[str, str] | None:
        """The name of a derived key's kind, and the word, slot or number at its end."""
        for name, prefix in self._prefixes.items():
            if key == prefix or (prefix.endswith(":") and key.startswith(prefix)):
                return name, key[len(prefix) :]
        return None

    def kind(self, key: str) -> Kind:
        place = self.locate(key)
        assert place is not None
        return KINDS[place[0]]

    def table(self, key: str) -> Table:
        if self._last_table is None or self._last_table[0] != key:
            self._last_table = key, self._make_table(key)
        return self._last_table[1]

    def _make_table(self, key: str) -> Table:
        match self.locate(key):
            case "runs", bucket:
                return self._numbered_runs(bucket)
            case "followers", word:
                return _encoded(self._followers.get(word, {}))
            case "ranked", word:
                row = self._followers.get(word, {})
                return _encoded(row, -1) if len(row) > FEW_FOLLOWERS else {}
            case "initials", letter:
                return _encoded(self._initials.get(letter, {}), -1)
            case "spellings", slot:
                return _encoded(self._spellings.get(slot, {}), -1)
            case "authors", author:
                return _encoded(self._authors.get(author, {}))
            case "words", _:
                return _encoded(self._words, -1)
            case "alphabet", _:
                return _encoded(self._words, 0)
            case "ends", _:
                return _encoded(self._ends)
        for bucket in self._runs[1].keys() - self._repeats.keys():
            self._numbered_runs(bucket)
        return _encoded(+self._totals + Counter(repeats=sum(self._repeats.values())))

    def _count_followers(self, word: str, changes: dict[str, int], sign: int) -> None:
        row = self._followers[word]
        size = len(row)
        for follower, by in changes.items():
            if _add(row, sys.intern(follower), sign * by) in (0, sign * by):  # The pair has come, or gone.
                _add(self._initials[follower[0]], follower, sign)
        if word not in (START, GAP):
            self._totals["pairs"] += len(row) - size

    def _numbered_runs(self, bucket: str) -> Table:
        added, removed = (bytes(self._runs[sign].get(bucket, b"")).split(b"\n")[:-1] for sign in (1, -1))
        counts = Counter(added) - Counter(removed) if removed else Counter(added)
        table = dict.fromkeys(counts, 0)
        if repeats := len(added) - len(removed) - len(counts):
            table |= {b"%s\t%d" % (run, n): 0 for run, count in counts.items() if count > 1 for n in range(1, count)}
        self._repeats[bucket] = repeats
        return table


def _add(counts: dict[str, int], name: str, by: int) -> int:
    count = counts[name] = counts.get(name, 0) + by
    if not count:
        del counts[name]
    return count


def _encoded(counts: Mapping[str, int], factor: int = 1) -> Table:
    return {name.encode(): factor * count for name, count in counts.items()}
