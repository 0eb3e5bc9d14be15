"""One operator's clean month, with the history round it and its evidence. Tasks are made from this alone."""

import datetime
import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import polars as pl

from books.dates import month_bounds
from books.store import parquet_bytes
from books.tables import DEBITS, Books
from faults import evidence
from faults.chance import Chance
from harness.tables import CONTROL_ROLES, RESULT_TYPES, Measure

MAX_JOURNAL_LINES = 5000
DAYS_AFTER = 5
_FRAMES = ("accounts", "opening_balances", "postings", "bank_lines", "documents", "coding_rules")


class UnusableMonth(Exception):
    """The message is the cause, and quotes nothing from the books."""


@dataclass(frozen=True)
class Origin:
    operator: str
    split: Literal["train", "eval"]
    synthetic: bool


@dataclass(frozen=True)
class Facts:
    period: str
    currency: str
    journal_start: str
    has_opening_balances: bool
    measures: list[Measure]  # The figures that make sense for these books.
    materiality_cents: int
    vouchers: int
    unique_vouchers: int


@dataclass(frozen=True)
class Posting:
    account: str
    party: str | None
    amount_cents: int
    reference: str | None
    memo: str | None


@dataclass(frozen=True)
class Voucher:
    key: str
    date: datetime.date
    lines: tuple[Posting, ...]

    @cached_property
    def party(self) -> str | None:
        parties = {line.party for line in self.lines} - {None}
        return parties.pop() if len(parties) == 1 else None

    @cached_property
    def likeness(self) -> object:
        """Equal for vouchers that no evidence can tell apart. Memos are not evidence."""
        lines = sorted((p.account, p.party or "", p.amount_cents, p.reference or "") for p in self.lines)
        return self.date, tuple(lines)

    @property
    def is_simple(self) -> bool:
        """One debit and one credit, on two accounts."""
        return len(self.lines) == len({line.account for line in self.lines if line.amount_cents}) == 2


@dataclass(frozen=True)
class Month:
    origin: Origin
    facts: Facts
    frames: Mapping[str, pl.DataFrame]

    @cached_property
    def vouchers(self) -> dict[str, Voucher]:
        """The month's ordinary vouchers."""
        within = pl.col("date").is_between(*month_bounds(self.facts.period))
        rows = self.frames["postings"].filter(within, voucher_kind="ordinary")
        lines = defaultdict(list)
        for key, date, *fields in rows.select("voucher", "date", *Posting.__annotations__).iter_rows():
            lines[key, date].append(Posting(*fields))
        return {key: Voucher(key, date, tuple(postings)) for (key, date), postings in lines.items()}

    @cached_property
    def types(self) -> dict[str, str]:
        return dict(self.frames["accounts"].select("account", "type").iter_rows())

    @cached_property
    def bank_lines(self) -> dict[str, list[str]]:
        """By voucher: its bank lines, and any others that read the same."""
        return self._evidence("bank_lines", "line_id")

    @cached_property
    def documents(self) -> dict[str, list[str]]:
        """By voucher: its document, and any others that read the same."""
        return self._evidence("documents", "document_id")

    def sources(self, voucher: Voucher) -> list[str]:
        return [*self.bank_lines.get(voucher.key, []), *self.documents.get(voucher.key, [])]

    def sole_rule(self, voucher: Voucher) -> tuple[str, str] | None:
        """The id and account of the rule that covers a voucher, if the rules allow it one account only."""
        rules = self._rules.get((voucher.party, "document" if voucher.key in self.documents else "bank_line"), [])
        return rules[0] if len(rules) == 1 else None

    @cached_property
    def _rules(self) -> dict[tuple[str | None, str], list[tuple[str, str]]]:
        rules = defaultdict(list)
        for rule_id, party, applies_to, account in self.frames["coding_rules"].iter_rows():
            rules[party, applies_to].append((rule_id, account))
        return dict(rules)

    def _evidence(self, table: str, id_column: str) -> dict[str, list[str]]:
        frame = self.frames[table]
        content = [name for name in frame.columns if name not in (id_column, "voucher")]
        alike = frame.group_by(content, maintain_order=True).agg("voucher", id_column).select("voucher", id_column)
        found = defaultdict[str, list[str]](list)
        for vouchers, ids in alike.iter_rows():
            for voucher in vouchers:
                found[voucher] += ids
        return dict(found)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        (folder / "month.json").write_text(json.dumps({"origin": asdict(self.origin), "facts": asdict(self.facts)}))
        for name, frame in self.frames.items():
            (folder / f"{name}.parquet").write_bytes(parquet_bytes(frame))

    @classmethod
    def read(cls, folder: Path) -> "Month":
        stored = json.loads((folder / "month.json").read_text())
        frames = {name: pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in _FRAMES}
        return cls(Origin(**stored["origin"]), Facts(**stored["facts"]), frames)


def clean_month(books: Books, period: str, origin: Origin, chance: Chance, max_lines: int = MAX_JOURNAL_LINES) -> Month:
    start, end = month_bounds(period)
    date = pl.col("date")
    first, last = _window(books.postings, start, end, max_lines)
    so_far = books.postings.filter(date <= last)
    accounts = books.accounts.filter(pl.col("account").is_in(so_far["account"].unique().implode()))
    year = evidence.movements(so_far.filter(date.is_between(end - datetime.timedelta(days=365), end)), accounts)
    month = year.filter(date >= start)

    frames = {
        "accounts": accounts,
        "opening_balances": _balances(so_far.filter(date < first), accounts),
        "postings": so_far.filter(date >= first),
        "bank_lines": evidence.bank_lines(month, chance.generator(origin.operator, period, "bank")),
        "documents": evidence.documents(month, chance.generator(origin.operator, period, "documents")),
        "coding_rules": evidence.coding_rules(year),
    }
    measures = _measures(accounts, month)
    if not measures or frames["bank_lines"].height + frames["documents"].height == 0:
        raise UnusableMonth("it has no ordinary voucher on a cash, income or expense account; check operator.toml")

    totals = so_far.filter(date.is_between(start, end)).group_by("voucher").agg(pl.first("date"), DEBITS)
    percent = max(int(month.select(DEBITS).item()) // 100, 10_000)
    facts = Facts(
        period=period,
        currency=so_far["currency"][0],
        journal_start=first.isoformat(),
        has_opening_balances=(so_far["voucher_kind"] == "opening").any(),
        measures=measures,
        materiality_cents=percent - percent % 10 ** (len(str(percent)) - 1),  # Round, or it would hint at the total.
        vouchers=totals.height,
        unique_vouchers=int(totals.select("date", "debit_cents").is_unique().sum()),
    )
    return Month(origin, facts, frames)


def _window(
    postings: pl.DataFrame, start: datetime.date, end: datetime.date, max_lines: int
) -> tuple[datetime.date, datetime.date]:
    """The month, then as many of the days after it and of the month before it as the limit leaves room for."""
    day = datetime.timedelta(days=1)
    earliest, latest = (start - day).replace(day=1), end + DAYS_AFTER * day
    lines = dict(postings.filter(pl.col("date").is_between(earliest, latest)).group_by("date").len().iter_rows())
    longest = postings.filter(pl.col("date").is_between(start, end)).select(pl.max("line_no")).item() or 0
    # A fault may add a copy of the longest voucher.
    room = max_lines - longest - sum(count for date, count in lines.items() if start <= date <= end)
    if room < 0:
        raise UnusableMonth(f"it has more lines than the {max_lines:,} that a task may hold; raise --max-lines")
    first, last = start, end
    while last < latest and (count := lines.get(last + day, 0)) <= room:
        last, room = last + day, room - count
    while first > earliest and (count := lines.get(first - day, 0)) <= room:
        first, room = first - day, room - count
    return first, last


def _balances(postings: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    control = accounts.filter(pl.col("role").is_in(CONTROL_ROLES))["account"].implode()
    party = pl.when(pl.col("account").is_in(control)).then("party")
    totals = postings.group_by("account", party).agg(pl.sum("amount_cents"))
    return totals.filter(pl.col("amount_cents") != 0).sort("account", "party")


def _measures(accounts: pl.DataFrame, month: pl.DataFrame) -> list[Measure]:
    """The net result means nothing while some of the month's accounts have no type."""
    has_result = accounts["type"].is_in(RESULT_TYPES).any() and "unclassified" not in month["type"]
    by_role: list[Measure] = ["cash", "receivables", "payables"]
    measures: list[Measure] = ["net_result"] if has_result else []
    return measures + [role for role in by_role if role in accounts["role"]]
