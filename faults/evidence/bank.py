"""Bank lines. Where they clear late and in batches, items are in transit at both ends of the month."""

import datetime
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

import polars as pl

from faults.months.month import Month
from faults.months.vouchers import Voucher
from faults.policy import RETRY, Policy
from faults.profiles import LEVEL_PROFILES
from faults.rows import frame, record_id

WORDING = {
    "payment": "Payment",
    "deposit": "Deposit",
    "batch": "Batch",
    "charge": "Bank charge",
    "interest": "Interest",
    "return": "Returned item",
    RETRY: "Presented again",
}
# More unlisted items than this within one lag give totals that fit by chance: that is ambiguity, not difficulty.
CROWD = 10
LONGEST_REMITTANCE = 25


class Leg(NamedTuple):
    """A voucher's net amount on one cash account."""

    voucher: Voucher
    account: str
    cents: int
    bank_item: str | None = None


class BankLine(NamedTuple):
    date: datetime.date
    key: str  # Private and random. It orders a day's lines, so that they do not mirror the journal.
    account: str
    cents: int
    kind: str
    party: str | None
    reference: str | None
    legs: tuple[Leg, ...]
    description: str | None = None  # The bank's own words, on a supplied line.


def bank_line(date: datetime.date, legs: Sequence[Leg], random: Random, *, with_reference: bool = False) -> BankLine:
    first, cents = legs[0], sum(leg.cents for leg in legs)
    if len(legs) > 1:
        return BankLine(date, line_key(random), first.account, cents, "batch", None, None, tuple(legs))
    kind = first.bank_item or ("payment" if cents < 0 else "deposit")
    reference = first.voucher.reference if with_reference else None
    return BankLine(date, line_key(random), first.account, cents, kind, first.voucher.party, reference, (first,))


def line_key(random: Random) -> str:
    return f"line {random.getrandbits(64):016x}"


def legs_of(month: Month) -> list[Leg]:
    """Last month's charges and interest are like any other item in transit."""
    return [
        Leg(month.nearby[key], account, cents, needs.bank_item if month.nearby[key].date >= month.start else None)
        for key, needs in month.needs.items()
        for account, cents in needs.cash.items()
    ]


def derived_lines(month: Month, level: int, policy: Policy, random: Random) -> list[BankLine]:
    lines, streams, one_to_one = [], defaultdict(list), not LEVEL_PROFILES[level].has_batches
    for leg in legs_of(month):
        if leg.account in month.facts.supplied_openings:
            continue
        if one_to_one or leg.bank_item:
            lines.append(bank_line(leg.voucher.date, [leg], random, with_reference=one_to_one))
        else:
            streams[leg.account, leg.cents > 0].append(leg)
    for legs in streams.values():
        for group in _batches(legs, policy, random):
            earliest = group[-1].voucher.date
            slack = policy.days_late - (earliest - group[0].voucher.date).days
            date = earliest + datetime.timedelta(days=random.randint(min(1, slack), slack))
            lines.append(bank_line(date, group, random, with_reference=random.random() < 0.3))
    return [line for line in lines if line.date >= month.start]


def _batches(legs: list[Leg], policy: Policy, random: Random) -> Iterator[list[Leg]]:
    """A crowd of equal amounts, as dues are, clears one by one: any few of them would fit the total of a batch."""
    waiting, lag = [], datetime.timedelta(days=policy.days_late)
    places = sorted((leg.cents, leg.voucher.date) for leg in legs)
    for leg in sorted(legs, key=lambda leg: (leg.voucher.date, random.random())):
        day = leg.voucher.date
        equals = bisect_right(places, (leg.cents, day + lag)) - bisect_left(places, (leg.cents, day - lag))
        if random.random() < 0.2 or equals > CROWD:
            yield [leg]
        else:
            waiting.append(leg)
    unlisted, at = list[datetime.date](), 0
    while at < len(waiting):
        first = waiting[at].voucher.date
        run = [leg for leg in waiting[at : at + LONGEST_REMITTANCE] if leg.voucher.date <= first + lag]
        room = CROWD - sum(date >= first - lag for date in unlisted[-CROWD:])
        if (most := min(len(run), room, policy.batch_items)) > 1:
            size = random.randint(2, most)
            unlisted += [leg.voucher.date for leg in run[:size]]
        else:
            size = random.randint(policy.batch_items + 1, len(run)) if len(run) > policy.batch_items else 1
        yield run[:size]
        at += size


@dataclass(frozen=True)
class Bank:
    month: Month
    lines: Sequence[BankLine]  # In order.
    batch_items: int

    def with_lines(self, lines: Sequence[BankLine]) -> "Bank":
        return Bank(self.month, in_order([*self.lines, *lines]), self.batch_items) if lines else self

    @cached_property
    def ids(self) -> dict[str, str]:
        """By key. They are given last and in order, so that they show no insertion."""
        return {line.key: record_id("bank_lines", number) for number, line in enumerate(self.lines, 1)}

    @cached_property
    def by_voucher(self) -> Mapping[str, list[BankLine]]:
        found = defaultdict(list)
        for line in self.lines:
            for leg in line.legs:
                found[leg.voucher.key].append(line)
        return dict(found)

    @cached_property
    def brought_forward(self) -> dict[tuple[str, str], tuple[str, Leg]]:
        """Last month's legs that clear in this one, each with its id, by voucher and account."""
        legs = [leg for line in self.lines for leg in line.legs if leg.voucher.date < self.month.start]
        legs.sort(key=lambda leg: (leg.voucher.key, leg.account))
        return {
            (leg.voucher.key, leg.account): (record_id("outstanding_items", n), leg) for n, leg in enumerate(legs, 1)
        }

    @cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        lines, remitted = [], []
        for line in self.lines:
            line_id, named = self.ids[line.key], (line.party, line.reference)
            words = line.description or " ".join(filter(None, [WORDING[line.kind], *named]))
            lines.append((line_id, line.account, line.date, line.cents, words, *named, line.kind, len(line.legs) or 1))
            if len(line.legs) > self.batch_items:
                listed = sorted(line.legs, key=lambda leg: (leg.voucher.party or "", leg.cents))
                remitted += [(line_id, leg.voucher.party, None, leg.cents) for leg in listed]
        brought = (
            (item_id, leg.account, leg.voucher.date, leg.voucher.party, leg.voucher.reference, leg.cents)
            for item_id, leg in self.brought_forward.values()
        )
        return {
            "bank_lines": frame("bank_lines", lines),
            "remittances": frame("remittances", remitted),
            "outstanding_items": frame("outstanding_items", brought),
            "statements": frame("statements", self._statements()),
        }

    def _statements(self) -> Iterator[tuple[str, datetime.date, datetime.date, int, int, int]]:
        month = self.month
        agreed = (pl.col("date") < month.start) | (pl.col("voucher_kind") != "ordinary")
        before = month.frames["postings"].filter(agreed, pl.col("date") <= month.end)
        for account in month.cash_accounts:
            parts = (month.frames["opening_balances"], before)
            cleared = sum(int(part.filter(account=account)["amount_cents"].sum()) for part in parts)
            cleared -= sum(leg.cents for _, leg in self.brought_forward.values() if leg.account == account)
            if (opening := month.facts.supplied_openings.get(account)) is None:
                opening = cleared
            moved = sum(line.cents for line in self.lines if line.account == account and line.date <= month.end)
            yield account, month.start, month.end, opening, opening + moved, opening - cleared


def in_order(lines: Sequence[BankLine]) -> list[BankLine]:
    return sorted(lines, key=lambda line: (line.date, line.key))
