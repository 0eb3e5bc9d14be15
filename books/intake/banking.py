"""Bank statements: which ledger account each belongs to, and which of them stand when more arrive."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise

import polars as pl

from books.intake.layers import Layer, months_of
from books.tables import STATEMENT_LINES, STATEMENTS, conform, schema

_DAY = datetime.timedelta(days=1)
_CLEARS_WITHIN = 7  # days
_LONG_WEEKEND = 5 * _DAY
_PARTIAL = ("camt.052", "camt.054")  # These need not list every entry, so any other statement replaces them.


@dataclass(frozen=True)
class Statement:
    account: str
    export_id: str
    batch: int
    first_day: datetime.date
    last_day: datetime.date
    opening_cents: int | None
    closing_cents: int | None
    cause: str | None
    lines: pl.DataFrame

    def overlaps(self, other: "Statement") -> bool:
        """A statement may go on from another on the same day."""
        goes_on = any(
            a.last_day == b.first_day and a.closing_cents is not None and a.closing_cents == b.opening_cents
            for a, b in ((self, other), (other, self))
            if (a.first_day, a.opening_cents) != (b.first_day, b.opening_cents)
        )
        return self.first_day <= other.last_day and other.first_day <= self.last_day and not goes_on

    def follows(self, earlier: "Statement") -> bool:
        """Whether this one should open with the balance that the earlier one closes with."""
        is_next = self.account == earlier.account and self.first_day - earlier.last_day <= _LONG_WEEKEND
        return is_next and None not in (earlier.closing_cents, self.opening_cents)

    def less(self, other: "Statement") -> Iterator["Statement"]:
        """What is left before and after the days of a statement that replaces it."""
        if not self.overlaps(other):
            yield self
            return
        if self.first_day < other.first_day:
            lines = self.lines.filter(pl.col("date") < other.first_day)
            closing = None if self.opening_cents is None else self.opening_cents + int(lines["amount_cents"].sum())
            yield replace(self, last_day=other.first_day - _DAY, closing_cents=closing, lines=lines)
        if self.last_day > other.last_day:
            lines = self.lines.filter(pl.col("date") > other.last_day)
            opening = None if self.closing_cents is None else self.closing_cents - int(lines["amount_cents"].sum())
            yield replace(self, first_day=other.last_day + _DAY, opening_cents=opening, lines=lines)


@dataclass(frozen=True)
class Banking:
    statements: pl.DataFrame
    lines: pl.DataFrame
    unusable: dict[str, str]
    standing: list[Statement] = field(default_factory=list)  # By account, and then by date.


def banking(layers: Sequence[Layer], currency: str) -> Banking:
    """A later batch replaces the days that its statements cover, account by account."""
    standing, unusable = list[Statement](), dict[str, str]()
    for _, statements in sorted(_by_account(layers, currency).items()):
        kept: list[Statement] = []
        for batch in sorted({statement.batch for statement in statements}):
            arriving = [statement for statement in statements if statement.batch == batch]
            for statement in arriving:
                kept = [part for earlier in kept for part in earlier.less(statement)]
            kept += arriving
        kept.sort(key=lambda statement: (statement.first_day, statement.last_day))
        unusable |= dict(_doubts(kept))
        standing += kept[:1] + [_reaching_back(later, earlier) for earlier, later in pairwise(kept)]
    rows = [{name: getattr(statement, name) for name in STATEMENTS} for statement in standing]
    lines = [conform(s.lines.with_columns(account=pl.lit(s.account)), schema(STATEMENT_LINES)) for s in standing]
    joined = pl.concat([schema(STATEMENT_LINES).to_frame(), *lines]).sort("account", "date", maintain_order=True)
    return Banking(pl.DataFrame(rows, schema(STATEMENTS)), joined, unusable, standing)


def _reaching_back(later: Statement, earlier: Statement) -> Statement:
    """A table covers only the days of its entries. Where its balance goes on from the last one's, so does it."""
    goes_on = later.opening_cents is not None and later.opening_cents == earlier.closing_cents
    is_near = _DAY < later.first_day - earlier.last_day <= 28 * _DAY
    return replace(later, first_day=earlier.last_day + _DAY) if goes_on and is_near else later


def _doubts(statements: list[Statement]) -> Iterator[tuple[str, str]]:
    for earlier, later in pairwise(statements):
        if later.follows(earlier) and earlier.closing_cents != later.opening_cents:
            cause = "a bank statement does not open with the balance that the one before it closed with"
            yield f"{later.first_day:%Y-%m}", cause
    for statement in statements:
        if statement.cause:
            yield from ((month, statement.cause) for month in months_of(statement.first_day, statement.last_day))


def doubled(layers: Sequence[Layer], currency: str) -> bool:
    """Whether files that are added together hold the same entries for an account."""
    for statements in _by_account(layers, currency).values():
        for one, other in combinations(statements, 2):
            if one.export_id != other.export_id and one.overlaps(other):
                days = pl.col("date").is_between(max(one.first_day, other.first_day), min(one.last_day, other.last_day))
                first, second = (
                    Counter(s.lines.filter(days).select("date", "amount_cents").rows()) for s in (one, other)
                )
                if 2 * (first & second).total() > min(first.total(), second.total()):
                    return True
    return False


def _by_account(layers: Sequence[Layer], currency: str) -> dict[str, list[Statement]]:
    found = defaultdict(list)
    for layer in layers:
        lines = layer.export.statement_lines
        batch = layer.batch - 2**32 * (layer.export.format in _PARTIAL)
        groups = lines.partition_by("statement", as_dict=True)
        for row in _in_currency(layer, currency).drop_nulls(["account", "first_day"]).iter_rows(named=True):
            stated = {name: row[name] for name in (*STATEMENTS, "cause")}
            own = groups.get((row["statement"],), lines.clear())
            found[row["account"]].append(Statement(export_id=layer.export_id, batch=batch, lines=own, **stated))
    return found


def _in_currency(layer: Layer, currency: str) -> pl.DataFrame:
    return layer.statements.filter(pl.col("currency").fill_null(currency) == currency)


def infer_ties(layers: Sequence[Layer], accounts: pl.DataFrame, currency: str) -> dict[str, str]:
    """The ledger account of each bank account that has none: by its number, or else by its amounts."""
    untied = [
        layer.export.statement_lines.join(
            _in_currency(layer, currency).filter(pl.col("account").is_null()), on="statement"
        )
        for layer in layers
    ]
    by_bank = pl.concat(untied).partition_by("bank_account", as_dict=True)
    if not by_bank:
        return {}
    held = accounts.filter(pl.col("type").is_in(["asset", "liability", "unclassified"]))
    held = held.filter(pl.col("role").fill_null("cash") == "cash")
    postings = pl.concat(layer.export.postings.select("account", "date", "amount_cents") for layer in layers)
    postings = postings.filter(pl.col("account").is_in(held["account"].to_list()))
    listed = pl.concat(layer.export.accounts for layer in layers).select("account", name="bank_account").drop_nulls()
    labels = pl.concat([held.select("account", "name"), listed.join(held, on="account", how="semi")]).rows()
    found = {number: _by_number(number, labels) or _by_amounts(lines, postings) for (number,), lines in by_bank.items()}
    return {number: account for number, account in found.items() if account}


def _by_number(bank_account: str, labels: list[tuple[str, str]]) -> str | None:
    digits = re.sub("[^0-9]", "", bank_account)
    found = {
        account
        for account, label in labels
        for number in re.findall("[0-9]{6,}", re.sub(r"(?<=[0-9])[ .](?=[0-9])", "", label))
        if not bank_account.startswith("export ") and len(digits) >= 6 and digits.endswith(number.lstrip("0") or number)
    }
    return found.pop() if len(found) == 1 else None


def _by_amounts(lines: pl.DataFrame, postings: pl.DataFrame) -> str | None:
    """The account with the most of the statement's amounts on about their days, if that is a third of them."""
    if postings.is_empty():
        return None
    sample = lines.filter(pl.col("date").is_between(postings["date"].min(), postings["date"].max()))
    sample = sample.select("date", "amount_cents").gather_every(sample.height // 500 + 1).with_row_index()
    near = (pl.col("date") - pl.col("date_right")).dt.total_days().abs() <= _CLEARS_WITHIN
    matches = sample.join(postings.join(sample, on="amount_cents", how="semi").unique(), on="amount_cents").filter(near)
    counts = matches.group_by("account").agg(pl.n_unique("index")).sort("index", descending=True).rows()
    is_clear = counts and 3 * counts[0][1] >= sample.height and (len(counts) == 1 or counts[0][1] > counts[1][1])
    return str(counts[0][0]) if is_clear else None
