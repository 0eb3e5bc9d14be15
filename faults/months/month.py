"""One operator's clean month, or one scope of it, with the history round it. Tasks are made from this alone."""

import datetime
import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from random import Random
from typing import Literal

import polars as pl

from books.dates import month_bounds
from books.store import parquet_bytes
from faults.months.vouchers import Chart, Needs, Posting, Voucher
from harness.schema.tables import CONTROL_ROLES, Measure

MAX_JOURNAL_LINES = 5000
DAYS_AFTER = 5
LONGEST_LAG = 7  # days
REFUNDS_ACCOUNT = "Refunds due from suppliers"  # Added to every task's chart, so that it hints at nothing.


class UnusableMonth(Exception):
    """The message is the cause, and quotes nothing from the books."""


@dataclass(frozen=True)
class Origin:
    operator: str
    split: Literal["train", "eval"]
    synthetic: bool


@dataclass(frozen=True)
class MonthFacts:
    period: str
    scope: int
    scopes: int
    max_lines: int
    currency: str
    has_opening_balances: bool
    measures: list[Measure]  # The figures that make sense for these books.
    materiality_cents: int
    vouchers: int
    unique_vouchers: int
    purposes: dict[str, str]  # By account; see data/accounts.toml.
    supplied_openings: dict[str, int | None]  # For each account whose statements the operator supplied.


@dataclass(frozen=True, eq=False)
class Month:
    origin: Origin
    facts: MonthFacts
    frames: Mapping[str, pl.DataFrame]

    @cached_property
    def name(self) -> tuple[str, ...]:
        return self.origin.operator, self.facts.period, str(self.facts.scope)

    @cached_property
    def start(self) -> datetime.date:
        return month_bounds(self.facts.period)[0]

    @cached_property
    def end(self) -> datetime.date:
        return month_bounds(self.facts.period)[1]

    @cached_property
    def nearby(self) -> dict[str, Voucher]:
        """The ordinary vouchers, from those that may still be in transit at the month's start."""
        return self._read(pl.col("date") >= self.start - datetime.timedelta(days=LONGEST_LAG))

    @cached_property
    def by_amount(self) -> dict[tuple[str, int], list[Voucher]]:
        """The ordinary vouchers up to the month's end, earlier months' too, by each account and their net on it."""
        found = defaultdict(list)
        for voucher in self._read(pl.col("date") <= self.end).values():
            for amount in voucher.net.items():
                found[amount].append(voucher)
        return dict(found)

    @cached_property
    def earlier_accruals(self) -> dict[str, Voucher]:
        on_schedule = pl.col("account").is_in(list(self.chart.scheduled)).any().over("voucher")
        return self._read(on_schedule & (pl.col("date") < self.start))

    def _read(self, wanted: pl.Expr) -> dict[str, Voucher]:
        rows = self.frames["postings"].filter(wanted, voucher_kind="ordinary")
        lines, foreign = defaultdict(list), {}
        columns = ("voucher", "date", "foreign_currency", "foreign_amount_cents", *Posting._fields)
        for key, date, currency, cents, *fields in rows.select(columns).iter_rows():
            lines[key, date].append(Posting(*fields))
            if currency and cents:
                foreign[key] = currency, abs(cents)
        return {key: Voucher(key, date, tuple(found), foreign.get(key)) for (key, date), found in lines.items()}

    @cached_property
    def vouchers(self) -> dict[str, Voucher]:
        return {key: voucher for key, voucher in self.nearby.items() if self.start <= voucher.date <= self.end}

    @cached_property
    def after(self) -> dict[str, Voucher]:
        return {key: voucher for key, voucher in self.nearby.items() if voucher.date > self.end}

    @cached_property
    def chart(self) -> Chart:
        """An account follows schedules only in a month that has such a voucher on it."""
        accounts, purposes = self.frames["accounts"], self.facts.purposes
        special = {purpose: a for a, purpose in purposes.items() if purpose in ("charges", "interest", "capital")}
        scheduled = {a: purpose for a, purpose in purposes.items() if purpose not in special}
        types, roles = (dict(accounts.select("account", column).iter_rows()) for column in ("type", "role"))
        chart = Chart(types, roles, special, scheduled)
        touching = (v for v in self.vouchers.values() if not scheduled.keys().isdisjoint(v.net))
        used = {pair[1] for voucher in touching if (pair := chart.needs(voucher).schedule)}
        return replace(chart, scheduled={a: kind for a, kind in scheduled.items() if a in used})

    @cached_property
    def needs(self) -> dict[str, Needs]:
        return {key: self.chart.needs(voucher) for key, voucher in self.nearby.items()}

    @cached_property
    def largest(self) -> int:
        return max(voucher.cents for voucher in self.vouchers.values())

    @cached_property
    def cash_accounts(self) -> list[str]:
        return [account for account, role in self.chart.roles.items() if role == "cash"]

    @cached_property
    def control_parties(self) -> dict[str, list[str]]:
        """The parties that the journal shows on each control account."""
        control = [account for account, role in self.chart.roles.items() if role in CONTROL_ROLES]
        pairs = self.frames["postings"].filter(pl.col("account").is_in(control)).select("account", "party")
        named = pairs.drop_nulls().unique().sort(pl.all()).group_by("account", maintain_order=True).agg("party")
        return dict(named.iter_rows())

    @cached_property
    def discounters(self) -> list[str]:
        """The busiest suppliers whose documents are plain. Where messages agree a discount, their totals omit it."""
        counts, unfit = Counter[str](), set(self.frames["invoices"]["party"])
        for key, voucher in (self.vouchers | self.after).items():
            needs = self.needs[key]
            if voucher.party and needs.costs:
                counts[voucher.party] += key in self.vouchers
                is_pay = any(self.chart.roles[account] == "payroll" for account in needs.costs)
                if needs.net < 0 or needs.tax or voucher.foreign or is_pay or not self.is_expense(needs):
                    unfit.add(voucher.party)
        return [party for party, count in counts.most_common() if count and party not in unfit][:3]

    def is_expense(self, needs: Needs) -> bool:
        return bool(needs.costs) and all(self.chart.types[account] == "expense" for account in needs.costs)

    def has_evidence(self, voucher: Voucher) -> bool:
        """Whether it has a bank line or a document."""
        needs = self.needs[voucher.key]
        return bool(needs.cash or needs.costs)

    def schedule_kind(self, voucher: Voucher) -> str | None:
        pair = self.needs[voucher.key].schedule
        return self.chart.scheduled[pair[1]] if pair and voucher.is_simple else None

    def charge(self, voucher: Voucher) -> int:
        """Its net amount on expense accounts."""
        return sum(cents for account, cents in voucher.net.items() if self.chart.types[account] == "expense")

    @cached_property
    def by_party(self) -> dict[str | None, list[Voucher]]:
        found = defaultdict(list)
        for voucher in self.vouchers.values():
            found[voucher.party].append(voucher)
        return dict(found)

    def rules(self, voucher: Voucher) -> list[tuple[str, str]]:
        """The id and account of each coding rule that covers a voucher."""
        return self._rules.get((voucher.party, "document" if self.needs[voucher.key].costs else "bank_line"), [])

    def moved(self, voucher: Voucher, first: datetime.date, last: datetime.date, random: Random) -> Voucher:
        """The voucher under a new key, anywhere between two days. It goes where others are, so as not to stand out."""
        days = [first + datetime.timedelta(days=n) for n in range((last - first).days + 1)]
        busy = [len(self._by_day.get(day, ())) for day in days]
        (date,) = random.choices(days, busy if any(busy) else None)
        place = random.choice([str(date), *self._by_day.get(date, [])])
        return replace(voucher, key=f"{place}+{random.getrandbits(32):08x}", date=date)

    @cached_property
    def _by_day(self) -> dict[datetime.date, list[str]]:
        days = defaultdict(list)
        for key, voucher in self.nearby.items():
            days[voucher.date].append(key)
        return dict(days)

    @cached_property
    def _rules(self) -> dict[tuple[str | None, str], list[tuple[str, str]]]:
        rules = defaultdict(list)
        for rule_id, party, applies_to, account in self.frames["coding_rules"].iter_rows():
            rules[party, applies_to].append((rule_id, account))
        return dict(rules)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        stored = {"format_version": 1, "origin": asdict(self.origin), "facts": asdict(self.facts)}
        (folder / "month.json").write_text(json.dumps(stored))
        for name, frame in self.frames.items():
            (folder / f"{name}.parquet").write_bytes(parquet_bytes(frame))

    @staticmethod
    def read(folder: Path) -> "Month":
        """The same files give the same object as last time, with all that has been worked out from it."""
        tables = tuple((path.stem, path.read_bytes()) for path in sorted(folder.glob("*.parquet")))
        return _decoded((folder / "month.json").read_text(), tables)


@lru_cache(maxsize=1)
def _decoded(head: str, tables: tuple[tuple[str, bytes], ...]) -> Month:
    stored, frames = json.loads(head), {name: pl.read_parquet(data) for name, data in tables}
    return Month(Origin(**stored["origin"]), MonthFacts(**stored["facts"]), frames)
