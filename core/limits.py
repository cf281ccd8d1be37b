"""Rate limits and quotas on what visitors store. The counters are in Redis, so they hold across workers.

Anyone can drop a cookie and be somebody new, so each limit on a person has a wider twin on their network address.
"""

import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from msgspec import json
from redis import RedisCluster, ResponseError

from core.errors import RateLimited, TooLarge, Unavailable
from core.store import Model, Store
from core.store.keys import digest
from core.store.sentences import ONCE_SECONDS, clean_batch
from core.text.tokens import tokenise


class Allowance(NamedTuple):
    person: int
    address: int


MINUTE, DAY, WEEK = 60, 24 * 3600, 7 * 24 * 3600

WRITES_A_MINUTE = Allowance(120, 6_000)
WRITERS_A_DAY = 500  # From one address.
MESSAGE_CHARS_A_DAY = Allowance(500_000, 10_000_000)
MESSAGE_OVERHEAD_CHARS = 20  # A short message takes room too.
SENTENCES_A_DAY = Allowance(2_000, 10_000)
SENTENCE_CHARS_A_DAY = Allowance(50_000, 250_000)
SENTENCE_CHARS_A_REQUEST = 20_000
SENTENCES_KEPT = 10_000  # By one person in one model.

# In a public model, in a week. A sentence with a word changed still has most of its pairs, and most of its words.
# An address may add this many of each, plus half of the model's count, so that common words are not in the way.
SAME_SENTENCE = Allowance(3, 10)
SAME_PAIR = 20
SAME_WORD = 60

# Of texts to measure coverage on, from one address. Contrived text of the largest size takes seconds.
MEASURED_CHARS_A_MINUTE = 600_000

MEMORY_SHARE = 0.8  # Of maxmemory. The rest is left for the owner.
_MEMORY_CHECK_SECONDS = 5


class Writer(NamedTuple):
    person: str
    address: str


class OverLimit(RateLimited):
    def __init__(self, template: str, seconds: int, **values: object) -> None:
        super().__init__(template, seconds=seconds, hours=math.ceil(seconds / 3600), **values)
        self.retry_after = seconds


Refusal = Callable[[int], OverLimit]

_TOO_FAST = partial(OverLimit, "You are sending too fast. Try again in {seconds} s.")
_TOO_MANY_WRITERS = partial(
    OverLimit, "Too many new visitors have written from your address today. Keep cookies on, and try in {hours} h."
)
_TOO_MANY_MESSAGES = partial(OverLimit, "You, or your address, have sent a day's messages. Try again in {hours} h.")
_TOO_MANY_SENTENCES = partial(
    OverLimit,
    "This is more than a visitor may teach in a day. Wait {hours} h, or ask the owner to import it.",
)
_REPEATED = partial(
    OverLimit, "“{text}” would be taught too often from one place. Leave it out, or ask the owner to import the text."
)


class _Bill:
    """The counters that one request adds to, by the hash that holds them."""

    def __init__(self, store: Store, writer: Writer) -> None:
        self._store = store
        self._writer = writer
        self._hashes: dict[tuple[str, int], list[tuple[tuple[str, int, int, int], Refusal]]] = {}

    def add(self, field: str, cost: int, allowance: Allowance, seconds: int, refusal: Refusal) -> None:
        self._add(self._writer.person, seconds, (field, cost, allowance.person, 0), refusal)
        self.add_to_address(field, cost, allowance.address, seconds, refusal)

    def add_to_address(self, field: str, cost: int, limit: int, seconds: int, refusal: Refusal) -> None:
        self._add(self._writer.address, seconds, (field, cost, limit, 0), refusal)

    def add_newcomer(self) -> None:
        """Costs the address one writer, unless the person has a counter of the day already."""
        self._hashes.setdefault((self._writer.person, DAY), [])
        persons_day = list(self._hashes).index((self._writer.person, DAY)) + 1
        self._add(self._writer.address, DAY, ("writers", 1, WRITERS_A_DAY, persons_day), _TOO_MANY_WRITERS)

    def pay(self, receipt: str | None) -> None:
        name = self._store.keys.limits
        keys = [name(f"paid:{receipt}"), *(name(f"{seconds}:{digest(whose)}") for whose, seconds in self._hashes)]
        counters = [(seconds, [counter for counter, _ in items]) for (_, seconds), items in self._hashes.items()]
        if full := self._store.script("charge")(keys, [ONCE_SECONDS if receipt else 0, json.encode(counters)]):
            at, place, seconds_left = full
            (_, seconds), items = list(self._hashes.items())[at - 1]
            raise items[place - 1][1](seconds_left if seconds_left > 0 else seconds)

    def _add(self, whose: str, seconds: int, counter: tuple[str, int, int, int], refusal: Refusal) -> None:
        self._hashes.setdefault((whose, seconds), []).append((counter, refusal))


class Limits:
    """A refused request costs nothing, and one that repeats its `once` is neither charged nor refused again."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._has_room_until = 0.0

    def charge_messages(self, model: Model, writer: Writer, texts: Sequence[str], once: str | None = None) -> None:
        lines = clean_batch(texts)
        bill = self._open_bill(writer)
        size = sum(len(line) + MESSAGE_OVERHEAD_CHARS for line in lines)
        bill.add("message-chars", size, MESSAGE_CHARS_A_DAY, DAY, _TOO_MANY_MESSAGES)
        bill.pay(once and digest("messages", model.id, writer.person, once, *lines))

    def charge_sentences(self, model: Model, writer: Writer, texts: Sequence[str], once: str | None = None) -> None:
        lines = clean_batch(texts)
        size = sum(map(len, lines))
        if size > SENTENCE_CHARS_A_REQUEST:
            raise TooLarge(
                "A visitor may teach {limit} characters at a time. Send less, or ask the owner to import it.",
                limit=SENTENCE_CHARS_A_REQUEST,
            )
        receipt = once and digest("sentences", model.id, writer.person, once, *lines)
        if receipt and self._store.client.exists(self._store.keys.limits(f"paid:{receipt}")):
            return
        if self._store.sentences.count_by(model, writer.person) + len(lines) > SENTENCES_KEPT:
            raise RateLimited("A visitor may keep {limit} sentences in a model. Remove some.", limit=SENTENCES_KEPT)
        bill = self._open_bill(writer)
        bill.add("sentences", len(lines), SENTENCES_A_DAY, DAY, _TOO_MANY_SENTENCES)
        bill.add("sentence-chars", size, SENTENCE_CHARS_A_DAY, DAY, _TOO_MANY_SENTENCES)
        if model.public:
            self._add_repeats(bill, model, lines)
        bill.pay(receipt)

    def charge_measuring(self, writer: Writer, chars: int) -> None:
        bill = _Bill(self._store, writer)
        bill.add_to_address("measured-chars", chars, MEASURED_CHARS_A_MINUTE, MINUTE, _TOO_FAST)
        bill.pay(None)

    def _open_bill(self, writer: Writer) -> _Bill:
        self._check_room()
        bill = _Bill(self._store, writer)
        bill.add("writes", 1, WRITES_A_MINUTE, MINUTE, _TOO_FAST)
        bill.add_newcomer()
        return bill

    def _add_repeats(self, bill: _Bill, model: Model, lines: list[str]) -> None:
        grams: Counter[tuple[str, ...]] = Counter()
        sentences: dict[str, list[str]] = {}
        for line in lines:
            keys = [token.key for token in tokenise(line, model.custom_words)]
            grams.update(gram for gram in (*pairwise(keys), *zip(keys)) if all(gram))
            letters = "".join(filter(str.isalnum, "".join(keys)))
            sentences.setdefault(letters or line, []).append(line)
        for letters, same in sentences.items():
            refusal = partial(_REPEATED, text=same[0][:60])
            bill.add(digest(model.id, "", letters), len(same), SAME_SENTENCE, WEEK, refusal)
        known = self._store.counts.occurrences(model, list(grams))
        for (gram, times), count in zip(grams.items(), known, strict=True):
            limit = (SAME_WORD if len(gram) == 1 else SAME_PAIR) + (count or 0) // 2
            bill.add_to_address(digest(model.id, *gram), times, limit, WEEK, partial(_REPEATED, text=" ".join(gram)))

    def _check_room(self) -> None:
        """The last defence, against many addresses or many days."""
        if time.monotonic() < self._has_room_until:
            return
        try:
            report = self._store.client.info("memory", **_every_node(self._store))
        except ResponseError:  # Some hosted services keep INFO to themselves.
            report = {}
        for node in [report] if "used_memory" in report else report.values():
            ceiling = node.get("maxmemory") or node.get("total_system_memory", 0) / 2
            if ceiling and node["used_memory"] > MEMORY_SHARE * ceiling:
                raise Unavailable("Redis is nearly out of memory, so visitors can store nothing. Tell the owner.")
        self._has_room_until = time.monotonic() + _MEMORY_CHECK_SECONDS


def _every_node(store: Store) -> dict[str, str]:
    return {"target_nodes": RedisCluster.PRIMARIES} if isinstance(store.client, RedisCluster) else {}
