"""Schedules of depreciation, prepayments and accruals, from which the month's charges can be worked out."""

import datetime
from random import Random
from typing import NamedTuple

from faults.month import Month
from faults.policy import Policy

TERMS = {"depreciation": (24, 36, 48, 60), "prepayment": (6, 12, 24)}  # months
ACCRUAL = "accrual"


class Schedule(NamedTuple):
    kind: str
    account: str
    balance_account: str
    start_date: datetime.date
    months: int
    amount_cents: int
    residual_cents: int
    voucher: str | None  # Private.


def schedules(month: Month, level: int, policy: Policy, random: Random) -> list[Schedule]:
    def months_ago(count: int) -> datetime.date:
        year, index = divmod(month.start.year * 12 + month.start.month - 1 - count, 12)
        return datetime.date(year, index + 1, random.randint(1, 28))

    rows = []
    for key, voucher in month.vouchers.items():
        if not (pair := month.needs[key].schedule):
            continue
        kind, charge = month.chart.scheduled[pair[1]], voucher.net[pair[0]]
        if kind == ACCRUAL:
            rows.append(Schedule(kind, *pair, months_ago(charge < 0), 1, abs(charge), 0, key))
            continue
        months = random.choice(TERMS[kind])
        spare = random.randrange(months // 2) if charge > 0 else 0  # What rounding takes off, or adds.
        spread = charge * months + {"down": 2 * spare, "nearest": spare, "up": -2 * spare}[policy.rounding]
        residual = round(abs(spread) // random.randint(8, 20), -2) if kind == "depreciation" else 0
        started = months_ago(random.randrange(months - 1) + policy.starts_next_month)
        rows.append(Schedule(kind, *pair, started, months, spread + residual, residual, key))
        if level > 1 and random.random() < 0.6:  # One that ran out before the history shown, or is about to start.
            idle = months_ago(random.choice([months + 1, -1]) + policy.starts_next_month)
            cost = abs(spread) * random.randint(40, 160) // 100
            rows.append(Schedule(kind, *pair, idle, months, cost + residual, residual, None))
    return sorted(rows, key=lambda row: row[:-1])
