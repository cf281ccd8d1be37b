"""What ranking asks of a model's counts, and what it is told. Both have a bounded size."""

from msgspec import Struct, field

from core.text.tail import Tail
from core.text.units import START, join

# The lengths of context, in units, at which runs are looked up.
ORDERS = (2, 3, 5, 8)
# How many of the last Han characters may be the start of an unfinished word.
UNFINISHED = (1, 2)
# Skip-grams are read only where fewer contexts than this were ever seen.
ENOUGH_CONTEXTS = 2


class Question(Struct):
    contexts: list[str]  # for runs: joined units, shortest first
    prefix: str  # of the next unit
    rows: list[tuple[str, str]]  # for followers: a word, and the prefix of what follows it
    prefixes: list[str]  # for the vocabulary
    skipping: str  # for skip-grams, where the longer contexts fail: the two units before the last


class Runs(Struct, array_like=True, gc=False):
    seen: int  # how often the context went on
    matched: int  # how often with the prefix
    sample: str  # evenly spaced among those, a line each; empty if a shorter context has the same


class Words(Struct, array_like=True):
    seen: int
    kinds: int
    counts: dict[str, int] = field(default_factory=dict)  # of the commonest with the prefix
    provenance: dict[str, str] = field(default_factory=dict)  # of those among them that the guard must look at


class Evidence(Struct):
    stamp: str  # the model's version: it changes with every write
    tokens: int
    pairs: int
    repeats: int  # runs that were taught more than once
    tagged: int  # tokens from conversations and visitors
    guarded: int  # those of them that are guarded
    reply_stamp: str  # changes whenever a reply comes or goes
    chinese: bool = False  # whether the model has Chinese words; told only with a prefix
    runs: list[Runs] = field(default_factory=list)  # up to the longest context that matched
    rows: list[Words] = field(default_factory=list)
    vocabulary: list[Words] = field(default_factory=list)
    skips: Runs | None = None


def ask(tail: Tail) -> Question:
    words, units = tail.words, tail.units
    rows = [(words[-1], tail.prefix)]
    prefixes = [tail.prefix]
    if tail.in_chinese:
        rows.append((words[-2], words[-1]))
        prefixes += ["".join(units[-length:]) for length in UNFINISHED if length <= len(units)]
    contexts = [_context(units[-order:]) for order in ORDERS if order <= len(units)]
    return Question(contexts, tail.prefix, rows, prefixes, _context(units[-3:-1]) if len(units) > 2 else "")


def _context(units: list[str]) -> str:
    """Every stored line opens with two START marks, so a context that reaches just one gets the other too."""
    return join([START, *units] if units[0] == START != units[1] else units)
