"""Rate limits and quotas on what visitors store.

Anyone can drop a cookie and be somebody new, so each limit on a person has a wider twin on their network address.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from core.errors import RateLimited, TooLarge, Unavailable
from core.store import Model, Store
from core.store.counters import Account, Charge, Overrun
from core.store.keys import digest
from core.store.sentences import clean_batch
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

# How often one visitor may repeat things in a public model in a week. Pairs and words are limited too, or changing one
# word would get round it. Their limits grow by half of the model's own count, so that common words are not refused.
SAME_SENTENCE = Allowance(3, 10)
SAME_PAIR = 20
SAME_WORD = 60

# Of texts to measure coverage on, from one address. Each pause in typing sends both texts again. This allows 83 of
# the largest, which take 0.1 to 0.4 CPU-seconds each.
MEASURED_CHARS_A_MINUTE = 10_000_000

MEMORY_SHARE = 0.8  # Of maxmemory. The rest is left for the owner.
_MEMORY_CHECK_SECONDS = 5


Gram = tuple[str, ...]


class Writer(NamedTuple):
    person: str
    address: str


class OverLimit(RateLimited):
    def __init__(self, template: str, seconds: int, **values: object) -> None:
        super().__init__(template, seconds=seconds, hours=math.ceil(seconds / 3600), **values)
        self.retry_after = seconds


Refusal = Callable[..., OverLimit]  # Takes the seconds to wait, and `fitting`: how many of the first lines would fit.

_TOO_FAST = partial(OverLimit, "You are sending too fast. Try again in {seconds} s.")
_TOO_MANY_WRITERS = partial(
    OverLimit, "Too many new visitors have written from your address today. Keep cookies on, and try in {hours} h."
)
_TOO_MANY_MESSAGES = partial(OverLimit, "You, or your address, have sent a day's messages. Try again in {hours} h.")
_TOO_MANY_SENTENCES = partial(
    OverLimit,
    "This is more than a visitor may teach in a day. Wait {hours} h, or ask the owner to import it.",
)


def _repeated(text: str, seconds: int, fitting: int) -> OverLimit:
    if not fitting:
        template = (
            "“{text}” would be taught too often from one place. Leave it out, or ask the owner to import the text."
        )
    else:
        template = (
            "“{text}” would be taught too often from one place. Nothing was taught, but the first {fitting} of these "
            "sentences would fit. Send only those, or ask the owner to import the text."
        )
    return OverLimit(template, seconds, text=text, fitting=fitting)


class _Bill:
    """The charges of one request, each with the refusal to give if it does not fit.

    A charge for repeats also has `lines`: for each repeat in turn, the number of its line, from 0.
    """

    def __init__(self, store: Store, writer: Writer) -> None:
        self._store, self._writer = store, writer
        self._items: list[tuple[Charge, Refusal, Sequence[int]]] = []

    def add(
        self, counter: str, cost: int, allowance: Allowance, seconds: int, refusal: Refusal, lines: Sequence[int] = ()
    ) -> None:
        charge = Charge(Account(self._writer.person, seconds), counter, cost, allowance.person)
        self._items.append((charge, refusal, lines))
        self.add_to_address(counter, cost, allowance.address, seconds, refusal, lines)

    def add_to_address(
        self, counter: str, cost: int, limit: int, seconds: int, refusal: Refusal, lines: Sequence[int] = ()
    ) -> None:
        self._items.append((Charge(Account(self._writer.address, seconds), counter, cost, limit), refusal, lines))

    def add_newcomer(self) -> None:
        """Costs the address one writer, unless the person has written today already."""
        address, person = Account(self._writer.address, DAY), Account(self._writer.person, DAY)
        self._items.append((Charge(address, "writers", 1, WRITERS_A_DAY, waived_by=person), _TOO_MANY_WRITERS, ()))

    def pay(self, receipt: str | None, bonuses: Callable[[list[str]], list[int]] | None = None) -> None:
        """`bonuses` says how far each of some counters may pass its limit. It is slow, and asked only when needed."""
        overruns = self._charge(receipt)
        if overruns and bonuses:
            places = [overrun.place for overrun in overruns]
            for place, bonus in zip(places, bonuses([self._items[place][0].counter for place in places]), strict=True):
                charge, refusal, lines = self._items[place]
                self._items[place] = charge._replace(limit=charge.limit + bonus), refusal, lines
            overruns = self._charge(receipt)
        if overruns:
            tightest = min(overruns, key=self._lines_fitting)
            _, refusal, _ = self._items[tightest.place]
            raise refusal(tightest.seconds, fitting=self._lines_fitting(tightest))

    def _charge(self, receipt: str | None) -> list[Overrun]:
        return self._store.counters.charge([charge for charge, _, _ in self._items], receipt)

    def _lines_fitting(self, overrun: Overrun) -> int:
        *_, lines = self._items[overrun.place]
        return lines[overrun.room] if lines else 0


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
        if receipt and self._store.counters.is_paid(receipt):
            return
        if self._store.sentences.count_by(model, writer.person) + len(lines) > SENTENCES_KEPT:
            raise RateLimited("A visitor may keep {limit} sentences in a model. Remove some.", limit=SENTENCES_KEPT)
        bill = self._open_bill(writer)
        bill.add("sentences", len(lines), SENTENCES_A_DAY, DAY, _TOO_MANY_SENTENCES)
        bill.add("sentence-chars", size, SENTENCE_CHARS_A_DAY, DAY, _TOO_MANY_SENTENCES)
        grams = self._add_repeats(bill, model, lines) if model.public else {}
        bill.pay(receipt, partial(self._bonuses, model, grams))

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

    def _add_repeats(self, bill: _Bill, model: Model, lines: list[str]) -> dict[str, Gram]:
        """Returns the word or pair that each counter counts."""
        grams: defaultdict[Gram, list[int]] = defaultdict(list)
        sentences: defaultdict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(lines):
            keys = [token.key for token in tokenise(line, model.custom_words)]
            for gram in filter(all, (*pairwise(keys), *zip(keys))):
                grams[gram].append(number)
            letters = "".join(filter(str.isalnum, "".join(keys)))
            sentences[letters or line].append(number)
        for letters, found in sentences.items():
            refusal = partial(_repeated, lines[found[0]][:60])
            bill.add(digest(model.id, "", letters), len(found), SAME_SENTENCE, WEEK, refusal, found)
        counted = {digest(model.id, *gram): gram for gram in grams}
        for counter, gram in counted.items():
            limit, refusal = SAME_WORD if len(gram) == 1 else SAME_PAIR, partial(_repeated, " ".join(gram))
            bill.add_to_address(counter, len(grams[gram]), limit, WEEK, refusal, grams[gram])
        return counted

    def _bonuses(self, model: Model, grams: dict[str, Gram], counters: list[str]) -> list[int]:
        """Half the model's own count, for a word or a pair."""
        asked = [counter for counter in counters if counter in grams]
        known = dict(zip(asked, self._store.counts.occurrences(model, [grams[each] for each in asked]), strict=True))
        return [(known.get(counter) or 0) // 2 for counter in counters]

    def _check_room(self) -> None:
        """The last defence, against many addresses or many days."""
        if time.monotonic() < self._has_room_until:
            return
        if self._store.counters.memory_in_use() > MEMORY_SHARE:
            raise Unavailable("Redis is nearly out of memory, so visitors can store nothing. Tell the owner.")
        self._has_room_until = time.monotonic() + _MEMORY_CHECK_SECONDS
