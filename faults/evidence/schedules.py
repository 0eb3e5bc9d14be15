"""Schedules of depreciation, prepayments and accruals, from which the month's charges can be worked out.

Their terms are fitted to the balances of the clean books, and invented where those say too little.
"""

import datetime
from collections import Counter
from functools import lru_cache
from random import Random
from typing import NamedTuple

import polars as pl

from faults.months.facts import DAYS_AFTER
from faults.months.month import Month
from faults.months.purposes import fixed_assets
from faults.policy import Policy
from faults.profiles import LEVEL_PROFILES

TERMS = {"depreciation": (24, 36, 48, 60, 84, 96, 120, 180, 240, 300, 360, 480), "prepayment": (3, 6, 12, 24, 36)}
SHORTEST = {"depreciation": 13, "prepayment": 3}  # months; the faults take some off
ACCRUAL = "accrual"
_LAST_DAY = 28


class Schedule(NamedTuple):
    kind: str
    account: str
    balance_account: str
    start_date: datetime.date
    months: int
    amount_cents: int
    residual_cents: int
    voucher: str | None  # Private.


class Term(NamedTuple):
    months: int
    elapsed: int  # Charges before this month's.
    cost: int | None = None  # The most that the books allow, where they say.
    paid_for: tuple[str, ...] = ()  # The accounts that hold the cost.


def schedules(month: Month, level: int, policy: Policy, random: Random) -> list[Schedule]:
    def months_ago(count: int, first_day: int = 1) -> datetime.date:
        year, index = divmod(month.start.year * 12 + month.start.month - 1 - count, 12)
        return datetime.date(year, index + 1, random.randint(first_day, _LAST_DAY))

    rows = []
    for key, voucher in month.vouchers.items():
        if not (pair := month.needs[key].schedule):
            continue
        kind, charge = month.chart.scheduled[pair[1]], voucher.net[pair[0]]
        if kind == ACCRUAL:
            rows.append(Schedule(kind, *pair, months_ago(charge < 0), 1, abs(charge), 0, key))
            continue
        term = _terms(month).get(key) or Term(random.choice(TERMS[kind][:4]), 0)
        amount, residual = _amounts(kind, charge, term, policy, random)
        started = _once_bought(months_ago(term.elapsed + policy.starts_next_month), term, month)
        rows.append(Schedule(kind, *pair, started, term.months, amount, residual, key))
        if LEVEL_PROFILES[level].has_schedules_not_due and random.random() < 0.6:
            # It starts after the journal ends, so no balance holds it.
            cost = abs(amount - residual) * random.randint(40, 160) // 100
            later = months_ago(-1, DAYS_AFTER + 1)
            rows.append(Schedule(kind, *pair, later, term.months, cost + residual, residual, None))
    return sorted(rows, key=lambda row: row[:-1])


def _amounts(kind: str, charge: int, term: Term, policy: Policy, random: Random) -> tuple[int, int]:
    """An amount and a residual value that give the charge once it is rounded."""
    half = term.months // 2
    spare = random.randrange(half) if charge > 0 else 0  # What rounding takes off, or adds.
    spread = charge * term.months + {"down": 2 * spare, "nearest": spare, "up": -2 * spare}[policy.rounding]
    residual = round(abs(spread) // random.randint(8, 20), -2) if kind == "depreciation" else 0
    if term.cost is None:
        return spread + residual, residual
    least = charge * term.months - {"down": 0, "nearest": half, "up": term.months - 1}[policy.rounding]
    if least <= term.cost < least + term.months:
        return term.cost, 0
    if term.cost < least:  # By cents: the books round in another way than the policy.
        return least, 0
    residual = min(residual, (term.cost - spread) // 100 * 100)
    return spread + residual, residual


def _once_bought(start: datetime.date, term: Term, month: Month) -> datetime.date:
    """No earlier in its month than a purchase that the journal shows."""
    bought = month.frames["postings"].filter(pl.col("account").is_in(term.paid_for), pl.col("amount_cents") > 0)
    return max([start, *(day for day in bought["date"] if day.replace(day=1) == start.replace(day=1))])


@lru_cache(maxsize=2)
def _terms(month: Month) -> dict[str, Term]:
    """By voucher. Charges on one account share its balance in proportion."""
    charges = [
        (key, *pair, cents)
        for key, voucher in month.vouchers.items()
        if (pair := month.needs[key].schedule) and (cents := voucher.net[pair[0]]) > 0
        if month.chart.scheduled[pair[1]] != ACCRUAL
    ]
    opening, closing = (_balances(month, day) for day in (month.start - datetime.timedelta(days=1), month.end))
    totals = Counter[str]()
    for _, expense, balance, cents in charges:
        totals.update({expense: cents, balance: cents})
    accumulating = {a for _, _, a, _ in charges if month.chart.scheduled[a] == "depreciation" and closing[a] < 0}
    assets = tuple(a for a in fixed_assets(month.frames["accounts"]) if a not in totals and closing[a] > 0)

    terms = {}
    for key, expense, balance, cents in charges:
        kind = month.chart.scheduled[balance]
        if balance in accumulating:
            elapsed = _times(-opening[balance], totals[balance])
            owned = opening if elapsed and any(opening[a] for a in assets) else closing
            cost = sum(owned[a] for a in assets) * cents // sum(totals[a] for a in accumulating)
            life = _times(cost, cents)
            if life < SHORTEST[kind]:
                months = next((term for term in TERMS[kind] if term > elapsed), elapsed + 1)
                terms[key] = Term(months, elapsed)
                continue
            months = max((term for term in TERMS[kind] if elapsed < term <= life), default=life)
            terms[key] = Term(months, min(elapsed, months - 1), cost, assets)
        elif left := _times(closing[balance] + totals[balance], totals[balance]):
            # The account holds what is left, and the expense shows how much has gone.
            usual = next((term for term in TERMS[kind] if term >= left), left)
            elapsed = max(min(usual - left, _times(opening[expense], totals[expense])), SHORTEST[kind] - left)
            cost = (closing[balance] + totals[balance]) * cents // totals[balance] + elapsed * cents
            terms[key] = Term(left + elapsed, elapsed, cost, (balance,))
    return {key: term for key, term in terms.items() if term.months <= TERMS["depreciation"][-1]}


def _times(cents: int, charge: int) -> int:
    """How many charges an amount holds, each of which may have been rounded up by half a cent."""
    return max(2 * cents // (2 * charge - 1), 0)


def _balances(month: Month, day: datetime.date) -> Counter[str]:
    found = Counter[str]()
    for frame in (month.frames["opening_balances"], month.frames["postings"].filter(pl.col("date") <= day)):
        found.update(dict(frame.group_by("account").agg(pl.sum("amount_cents")).iter_rows()))
    return found
