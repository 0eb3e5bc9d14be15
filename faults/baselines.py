"""Naive ways to find a fault. Each may guess several times, and solves a task if any guess names the right records."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import polars as pl

from harness.records import Record
from harness.tables import DOCUMENT_SIGNS, RESULT_TYPES
from harness.task import Task
from harness.truth import names_the_faults


class Row(NamedTuple):
    record: str
    date: datetime.date
    party: str | None
    cents: int


class Glance:
    """The month as a quick script sees it."""

    def __init__(self, task: Task) -> None:
        self.task = task

    @cached_property
    def vouchers(self) -> list[Row]:
        return self._rows(self.task.month.filter(pl.col("amount_cents") > 0), "voucher_id")

    @cached_property
    def sides(self) -> list[tuple[list[Row], list[Row]]]:
        """The books and the evidence: for the bank, and for the documents."""
        task, account = self.task, pl.col("account")
        cash = [name for name, role in task.roles.items() if role == "cash"]
        costs = [name for name, kind in task.types.items() if kind in RESULT_TYPES or task.roles[name] == "tax"]
        within = pl.col("date") <= task.terms.period_end
        signed = pl.col("amount_cents") * pl.col("kind").replace_strict(DOCUMENT_SIGNS, default=0)
        documents = task.tables["documents"].filter(within).with_columns(amount_cents=signed)
        return [
            (
                self._rows(task.month.filter(account.is_in(cash)), "voucher_id"),
                self._rows(task.tables["bank_lines"].filter(within), "line_id"),
            ),
            (self._rows(task.month.filter(account.is_in(costs)), "voucher_id"), self._rows(documents, "document_id")),
        ]

    @staticmethod
    def _rows(lines: pl.DataFrame, name: str) -> list[Row]:
        totals = lines.group_by(name, maintain_order=True).agg(pl.first("date", "party"), pl.sum("amount_cents"))
        return [Row._make(row) for row in totals.rows() if row[3]]


Guesses = Iterator[Sequence[Row]]


def _joined(glance: Glance, key: Callable[[Row], object]) -> Guesses:
    for books, evidence in glance.sides:
        booked, shown = Counter(map(key, books)), Counter(map(key, evidence))
        for rows, surplus in ((books, booked - shown), (evidence, shown - booked)):
            yield [row for row in rows if key(row) in surplus]


def date_and_amount(glance: Glance) -> Guesses:
    return _joined(glance, lambda row: (row.date, row.cents))


def amount(glance: Glance) -> Guesses:
    return _joined(glance, lambda row: row.cents)


def party_totals(glance: Glance) -> Guesses:
    """If one party's total is out, its record for the difference, or else all its vouchers."""
    for books, evidence in glance.sides:
        totals = Counter[str | None]()
        for sign, rows in ((1, books), (-1, evidence)):
            for row in rows:
                totals[row.party] += sign * row.cents
        if len(out := [(party, cents) for party, cents in totals.items() if cents]) == 1:
            own = [[row for row in rows if row.party == out[0][0]] for rows in (books, evidence)]
            yield _explaining(own[0], own[1], out[0][1]) or own[0]


def grand_total(glance: Glance) -> Guesses:
    for books, evidence in glance.sides:
        yield _explaining(books, evidence, sum(row.cents for row in books) - sum(row.cents for row in evidence))


def _explaining(books: list[Row], evidence: list[Row], excess: int) -> list[Row]:
    doubled = [row for row in books if excess in (row.cents, 2 * row.cents)]
    return doubled or [row for row in evidence if row.cents == -excess]


def twins(glance: Glance) -> Guesses:
    counts = Counter((row.party, row.cents) for row in glance.vouchers)
    yield [row for row in glance.vouchers if counts[row.party, row.cents] > 1]


def largest(glance: Glance) -> Guesses:
    yield sorted(glance.vouchers, key=lambda row: row.cents)[-1:]


def memo_only(glance: Glance) -> Guesses:
    """Vouchers that repeat another's memo, and those whose memo is seen elsewhere only with other accounts."""
    memos = glance.task.tables["journal"].drop_nulls("memo")
    booked = memos.group_by("voucher_id").agg(pl.first("memo"), pl.col("account").sort().str.join("\n"))
    by_memo = defaultdict[str, Counter[str]](Counter)
    for _, memo, accounts in (rows := booked.rows()):
        by_memo[memo][accounts] += 1
    odd = {name for name, memo, accounts in rows if by_memo[memo][accounts] == 1 < len(by_memo[memo])}
    repeated = {name for name, memo, _ in rows if by_memo[memo].total() > 1}
    for names in (odd, repeated):
        yield [row for row in glance.vouchers if row.record in names]


BASELINES = {
    baseline.__name__: baseline
    for baseline in (date_and_amount, amount, party_totals, grand_total, twins, largest, memo_only)
}


def solving(task: Task, record: Record) -> list[str]:
    """The baselines that diagnose the task. Finding nothing is no diagnosis, since each is blind to most faults."""
    glance = Glance(task)
    return [
        name
        for name, baseline in BASELINES.items()
        if any(guess and names_the_faults(record, [row.record for row in guess]) for guess in baseline(glance))
    ]
