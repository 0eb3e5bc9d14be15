"""Judges an agent's bank matches by the policy's rules, so that every matching which the policy allows is right."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import polars as pl

from harness.schema.records import Clearing
from harness.schema.submission import Match
from harness.schema.task import Task

LINES_PER_MATCH = 4  # One match of everything would add up, and show nothing. policy.md states this limit.
_MAX_GROUPINGS = 20_000  # Four batches of four need fewer.
_MAX_FALSE = 10  # One is a violation already, and each may have cost a search.
Pair = tuple[frozenset[str], frozenset[str]]  # A match's bank lines and vouchers.


class BookItem(NamedTuple):
    """A voucher's net amount on one cash account, or an item outstanding from last month."""

    record: str
    account: str
    date: datetime.date
    party: str | None
    reference: str | None
    cents: int


def cash_legs(task: Task) -> list[BookItem]:
    """Of the ordinary vouchers in the journal."""

    def sole(name: str) -> pl.Expr:
        return pl.when(pl.min(name) == pl.max(name)).then(pl.min(name)).over("voucher_id").alias(name)

    cash = [account for account, role in task.roles.items() if role == "cash"]
    legs = (
        task.tables["journal"]
        .lazy()
        .filter(voucher_kind="ordinary")
        .with_columns(sole("party"), sole("reference"))
        .filter(pl.col("account").is_in(cash))
        .group_by("voucher_id", "account", maintain_order=True)
        .agg(pl.first("date", "party", "reference"), pl.sum("amount_cents"))
        .filter(pl.col("amount_cents") != 0)
    )
    return [BookItem(*row) for row in legs.collect().iter_rows()]


def reconciliation(task: Task, clearing: Clearing, matches: Sequence[Match]) -> "Reconciliation":
    """Several checks ask about the same matches, so the last verdict is kept."""
    pairs = tuple((frozenset(match.bank_lines), frozenset(match.vouchers)) for match in matches)
    return _kept(task, clearing.days_early, clearing.days_late, frozenset(clearing.unsettled), pairs)


class Reconciliation:
    def __init__(self, task: Task, early: int, late: int, unsettled: frozenset[str], matches: Sequence[Pair]) -> None:
        self._terms, self._lags, self._unsettled = task.terms, range(-early, late + 1), set(unsettled)
        self._lines = {row["line_id"]: row for row in task.tables["bank_lines"].iter_rows(named=True)}
        self._remitted = defaultdict[str, list[tuple[str | None, int]]](list)
        for line_id, party, _, cents in task.tables["remittances"].iter_rows():
            self._remitted[line_id].append((party, cents))

        # An item from last month may be named by its own id, or by that of its voucher in the locked history.
        brought = [BookItem(*row) for row in task.tables["outstanding_items"].iter_rows()]
        still_open = {(leg.account, leg.date, leg.cents) for leg in brought}
        self._legs = defaultdict[str, list[BookItem]](list)
        for leg in [*cash_legs(task), *brought]:
            if leg.date >= task.terms.period_start or (leg.account, leg.date, leg.cents) in still_open:
                self._legs[leg.record].append(leg)

        self._cleared: dict[BookItem, datetime.date] = {}
        self._matched: set[str] = set()
        self.false: list[int] = []
        seen = set()
        for position, match in enumerate(matches):
            if match not in seen and not self._take(*match):
                self.false.append(position)
            seen.add(match)
            if len(self.false) == _MAX_FALSE:
                break

    @property
    def is_complete(self) -> bool:
        due = {line_id for line_id, line in self._lines.items() if line["date"] <= self._terms.period_end}
        return not self.false and due - self._unsettled <= self._matched

    @property
    def outstanding(self) -> set[str]:
        """The month's vouchers that the matches leave uncleared at its end."""
        start, end = self._terms.period_start, self._terms.period_end
        legs = (leg for legs in self._legs.values() for leg in legs if start <= leg.date <= end)
        return {leg.record for leg in legs if self._cleared.get(leg, datetime.date.max) > end}

    @property
    def undecided(self) -> set[str]:
        """Records that may be listed as outstanding or not: the unsettled, and their stand-ins in unsettled batches."""
        loose = [self._lines[name] for name in self._unsettled & self._lines.keys()]
        batches = [line for line in loose if line["items"] > 1 and line["date"] <= self._terms.period_end]
        amounts = {leg.cents for name in self._unsettled for leg in self._legs.get(name, ())}
        amounts |= {cents for line in batches for _, cents in self._remitted.get(line["line_id"], ())}
        left = (
            leg for legs in self._legs.values() for leg in legs if leg.cents in amounts and leg not in self._cleared
        )
        return self._unsettled | {leg.record for leg in left if any(self._fits(leg, line) for line in batches)}

    def _take(self, line_ids: frozenset[str], vouchers: frozenset[str]) -> bool:
        """Records a match, unless it is false. One with an empty side asserts nothing."""
        if not line_ids or not vouchers:
            return True
        if not line_ids <= self._lines.keys() or len(line_ids) > LINES_PER_MATCH:
            return False
        if (line_ids & self._matched) - self._unsettled:
            return False
        lines = [self._lines[line_id] for line_id in sorted(line_ids)]
        settled = [line for line in lines if line["line_id"] not in self._unsettled]
        loose = [line for line in lines if line["line_id"] in self._unsettled]
        legs = [leg for voucher in sorted(vouchers) for leg in self._legs.get(voucher, ())]
        legs = [leg for leg in legs if leg not in self._cleared or leg.record in self._unsettled]
        # An unsettled line may be matched to the entry that corrects it, whose id the journal does not hold.
        due = {voucher for voucher in vouchers - self._unsettled if not loose or voucher in self._legs}
        self._groupings = 0
        for dates in self._assignments(settled, legs, loose):
            if due <= {leg.record for leg in dates}:
                self._cleared |= dates
                self._matched |= line_ids
                return True
        return False

    def _assignments(
        self, lines: list[Any], legs: list[BookItem], loose: list[Any]
    ) -> Iterator[dict[BookItem, datetime.date]]:
        """Each way to share legs among the lines, as the day on which each leg clears."""
        if not lines:
            yield {leg: line["date"] for leg in legs for line in loose if self._fits(leg, line)}
            return
        line, *others = lines
        for group in self._groups(line, [leg for leg in legs if self._fits(leg, line)]):
            for rest in self._assignments(others, [leg for leg in legs if leg not in group], loose):
                yield rest | dict.fromkeys(group, line["date"])

    def _groups(self, line: Any, legs: list[BookItem]) -> Iterator[Sequence[BookItem]]:
        if listed := Counter(self._remitted.get(line["line_id"], ())):
            group = []
            for leg in sorted(legs, key=lambda leg: leg.date):
                if row := next((row for row in ((leg.party, leg.cents), (None, leg.cents)) if listed[row]), None):
                    listed[row] -= 1
                    group.append(leg)
            if not listed.total():
                yield group
            return
        for chosen in combinations(legs, line["items"]):
            self._groupings += 1
            if self._groupings > _MAX_GROUPINGS:
                return
            if sum(leg.cents for leg in chosen) == line["amount_cents"]:
                yield chosen

    def _fits(self, leg: BookItem, line: Any) -> bool:
        """Either copy of a duplicate may be matched, whatever its date and reference."""
        if leg.account != line["account"] or leg.record in self._unsettled:
            return bool(leg.account == line["account"])
        return (
            (line["date"] - leg.date).days in self._lags
            and (leg.cents > 0) == (line["amount_cents"] > 0)
            and line["party"] in (None, leg.party)
            and (line["reference"] is None or leg.reference in (None, line["reference"]))
        )


_kept = lru_cache(maxsize=1)(Reconciliation)
