"""Matches the operator's own statements and invoice lists to the clean ledger. What is left over is disclosed."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice
from random import Random
from typing import Any, NamedTuple

from faults.evidence.bank import CROWD, BankLine, Leg, bank_line, legs_of, line_key
from faults.months.facts import LONGEST_LAG
from faults.months.month import Month

MOST_DAYS_EARLY = 3
BATCH_ITEMS = 4
Invoice = dict[str, Any]


class KnownException(NamedTuple):
    """An exception that was already in the operator's records."""

    key: str
    missing_from: str  # The table that lacks its counterpart.
    account: str | None = None  # The bank account concerned.


@dataclass
class Supplied:
    lines: list[BankLine] = field(default_factory=list)  # One with no legs is an exception.
    invoices: dict[str, Invoice] = field(default_factory=dict)  # By voucher.
    unbooked: list[Invoice] = field(default_factory=list)
    exceptions: list[KnownException] = field(default_factory=list)
    days_early: int = 0
    days_late: int = 0
    document_days: int = 0


def match_supplied(month: Month, random: Random) -> Supplied:
    found = Supplied()
    for account in month.facts.supplied_openings:
        _match_statement(month, account, found, random)
    lags = [(line.date - leg.voucher.date).days for line in found.lines for leg in line.legs]
    found.days_early, found.days_late = -min([0, *lags]), max([0, *lags])
    _match_invoices(month, found)
    return found


def _within_scope(month: Month, date: datetime.date) -> bool:
    dates = month.frames["postings"]["date"]
    return date <= month.end and (month.facts.scopes == 1 or dates[0] <= date <= dates[-1])


def _match_statement(month: Month, account: str, found: Supplied, random: Random) -> None:
    """One to one first, the nearest date winning and a named party before that; then small batches."""
    rows = month.frames["statement_lines"].filter(account=account).rows(named=True)
    free = [leg for leg in legs_of(month) if leg.account == account]
    by_amount = defaultdict(list)
    for index, leg in enumerate(free):
        by_amount[leg.cents].append(index)

    def fits(row: dict[str, Any], leg: Leg) -> bool:
        lag = (row["date"] - leg.voucher.date).days
        early = MOST_DAYS_EARLY if row["date"].month == leg.voucher.date.month else 0
        return bool(-early <= lag <= LONGEST_LAG)

    pairs = sorted(
        (row["party"] != free[index].voucher.party, abs(row["date"] - free[index].voucher.date), number, index)
        for number, row in enumerate(rows)
        for index in by_amount[row["amount_cents"]]
        if fits(row, free[index])
    )
    groups, used = dict[int, Sequence[int]](), set[int]()
    for *_, number, index in pairs:
        if number not in groups and index not in used:
            groups[number] = [index]
            used.add(index)
    rest = [index for index in range(len(free)) if index not in used]
    for number, row in enumerate(rows):
        cents = row["amount_cents"]
        if number not in groups:
            pool = [i for i in rest if i not in used and fits(row, free[i]) and free[i].cents * cents > 0]
            sets = _summing([i for i in pool if not free[i].bank_item], free, cents)
            if len(only := list(islice(sets, 2))) == 1:
                groups[number] = only[0]
                used.update(only[0])
        if number in groups:
            line = bank_line(row["date"], [free[index] for index in groups[number]], random, with_reference=True)
            party, reference = (row[n] if row[n] == getattr(line, n) else None for n in ("party", "reference"))
            found.lines.append(line._replace(party=party, reference=reference, description=row["description"]))
        elif cents and _within_scope(month, row["date"]):
            kind, named = "payment" if cents < 0 else "deposit", (row["party"], row["reference"])
            key = line_key(random)
            found.lines.append(BankLine(row["date"], key, account, cents, kind, *named, (), row["description"]))
            found.exceptions.append(KnownException(key, "journal", account))
    unmatched = (leg.voucher for index, leg in enumerate(free) if index not in used)
    found.exceptions += [
        KnownException(voucher.key, "bank_lines", account) for voucher in unmatched if voucher.date >= month.start
    ]


def _summing(pool: list[int], legs: list[Leg], cents: int) -> Iterator[tuple[int, ...]]:
    for size in range(2, BATCH_ITEMS + 1) if len(pool) <= CROWD + BATCH_ITEMS else ():
        yield from (group for group in combinations(pool, size) if sum(legs[i].cents for i in group) == cents)


def _match_invoices(month: Month, found: Supplied) -> None:
    invoices = month.frames["invoices"].rows(named=True)
    sides = {invoice["side"] for invoice in invoices if invoice["date"] <= month.end}
    waiting = defaultdict(list)
    for invoice in invoices:
        sign = 1 if invoice["side"] == "payables" else -1
        waiting[invoice["party"], sign * invoice["amount_cents"]].append(invoice)
    for key, voucher in (month.vouchers | month.after).items():
        needs = month.needs[key]
        alike = waiting[voucher.party, needs.net + needs.tax] if needs.costs else []
        near = [i for i in alike if i["date"].month == voucher.date.month and i["date"] <= voucher.date]
        if near:
            invoice = min(near, key=lambda i: (i["reference"] != voucher.reference, voucher.date - i["date"]))
            alike.remove(invoice)
            found.invoices[key] = invoice
            found.document_days = max(found.document_days, (voucher.date - invoice["date"]).days)
        elif needs.through and month.chart.roles[needs.through] in sides:
            found.exceptions.append(KnownException(key, "documents"))
    left = (invoice for alike in waiting.values() for invoice in alike)
    found.unbooked = [i for i in left if i["amount_cents"] and _within_scope(month, i["date"])]
