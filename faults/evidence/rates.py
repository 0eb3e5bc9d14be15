"""Daily exchange rates that give the amounts which the operator booked for its foreign documents."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

import polars as pl

from faults.months.facts import DAYS_AFTER
from faults.months.month import Month
from faults.months.vouchers import Voucher
from faults.rows import numbered

MILLION = 10**6


def converted(foreign_cents: int, rate: int) -> int:
    return (foreign_cents * rate + MILLION // 2) // MILLION


@dataclass
class Rates:
    days_before: int
    fixed: defaultdict[str, dict[datetime.date, int]] = field(default_factory=lambda: defaultdict(dict))

    def converts(self, voucher: Voucher, dated: datetime.date) -> bool:
        """Fixes the day's rate by its first voucher. A later one that disagrees keeps a home-currency document."""
        if not voucher.foreign or not voucher.is_simple:
            return False
        currency, cents = voucher.foreign
        day = dated - datetime.timedelta(days=self.days_before)
        rate = self.fixed[currency].setdefault(day, (voucher.cents * MILLION + cents // 2) // cents)
        return converted(cents, rate) == voucher.cents

    def table(self, month: Month, random: Random) -> pl.DataFrame:
        """The other days' rates wander round the nearest fixed one."""
        first = month.start - datetime.timedelta(days=DAYS_AFTER)
        rows = []
        for day in (first + datetime.timedelta(days=n) for n in range((month.end - first).days + DAYS_AFTER + 1)):
            for currency, known in sorted(self.fixed.items()):
                _, nearest = min((abs(date - day), rate) for date, rate in known.items())
                rows.append((day, currency, known.get(day, round(nearest * random.uniform(0.985, 1.015)))))
        return numbered("rates", rows)
