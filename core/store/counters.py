"""The counters behind rate limits and quotas. They are in Redis, so they hold across workers."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import json

from core.store.connection import optional_info
from core.store.keys import digest
from core.store.part import StorePart
from core.store.sentences import ONCE_SECONDS


class Account(NamedTuple):
    """The counters of one person or address. They are emptied together, `seconds` after the first was charged."""

    whose: str
    seconds: int


class Charge(NamedTuple):
    account: Account
    counter: str
    cost: int
    limit: int
    waived_by: Account | None = None  # It is free if this account has been charged before.


class Overrun(NamedTuple):
    """A charge that did not fit."""

    place: int  # among the charges
    room: int  # the largest cost that would have
    seconds: int  # until its counter is emptied


class Counters(StorePart):
    def charge(self, charges: Sequence[Charge], receipt: str | None) -> list[Overrun]:
        """Makes all the charges, or none if any does not fit."""
        accounts = dict.fromkeys(account for each in charges for account in (each.account, each.waived_by) if account)
        keys = [
            self._keyspace.limits + f"paid:{receipt}",
            *(self._keyspace.limits + f"{seconds}:{digest(whose)}" for whose, seconds in accounts),
        ]
        place = {None: 0} | {account: at for at, account in enumerate(accounts, 2)}
        rows = [(place[account], account.seconds, *amounts, place[waiver]) for account, *amounts, waiver in charges]
        overruns = self._database.script("charge")(keys, [ONCE_SECONDS if receipt else 0, json.encode(rows)])
        return [Overrun(*overrun) for overrun in overruns]

    def is_paid(self, receipt: str) -> bool:
        return bool(self._client.exists(self._keyspace.limits + f"paid:{receipt}"))

    def memory_in_use(self) -> float:
        """The fullest server's share of its maxmemory, or of half the machine where none is set."""
        return max(
            (
                report["used_memory"] / ceiling
                for report in optional_info(self._client, "memory")
                if (ceiling := report.get("maxmemory") or report.get("total_system_memory", 0) / 2)
            ),
            default=0.0,
        )
