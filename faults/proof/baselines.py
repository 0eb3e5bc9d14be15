"""Naive ways to find a fault. Each may guess several times, and solves a task if any guess names the right records."""

from collections.abc import Iterator

import polars as pl

from harness.grading.answer_checks import names_the_faults
from harness.schema.records import Record
from harness.schema.tables import DOCUMENT_SIGNS, RESULT_TYPES
from harness.schema.task import Task

_cents, _record = pl.col("amount_cents"), pl.col("record")
Guesses = Iterator[pl.DataFrame]  # Each has a column `record`.


class NaiveView:
    """The month as a quick script sees it: rows of record, date, party and amount."""

    def __init__(self, task: Task) -> None:
        self.task, account = task, pl.col("account")
        cash = [name for name, role in task.roles.items() if role == "cash"]
        costs = [name for name, kind in task.types.items() if kind in RESULT_TYPES or task.roles[name] == "tax"]
        within = pl.col("date") <= task.terms.period_end
        signed = _cents * pl.col("kind").replace_strict(DOCUMENT_SIGNS, default=0)
        documents = task.tables["documents"].filter(within).with_columns(signed)
        self._lines = task.month["voucher_id", "date", "party", "account", "amount_cents"]
        self.vouchers = self._totals(_cents > 0)
        # The books and the evidence: for the bank, and for the documents.
        self.sides = [
            (self._totals(account.is_in(cash)), _rows(task.tables["bank_lines"].filter(within), "line_id")),
            (self._totals(account.is_in(costs)), _rows(documents, "document_id")),
        ]
        self.stacked = [pl.concat([a.with_columns(side=1), b.with_columns(side=-1)]) for a, b in self.sides]

    def _totals(self, lines: pl.Expr) -> pl.DataFrame:
        vouchers = self._lines.filter(lines).group_by("voucher_id", maintain_order=True)
        return _rows(vouchers.agg(pl.first("date", "party"), _cents.sum()), "voucher_id")


def _rows(table: pl.DataFrame, name: str) -> pl.DataFrame:
    return table[name, "date", "party", "amount_cents"].rename({name: "record"}).filter(_cents != 0)


def _joined(view: NaiveView, *keys: str) -> Guesses:
    for both in view.stacked:
        surplus = both.filter(pl.col("side").sum().over(keys) * pl.col("side") > 0)
        yield from surplus.partition_by("side")


def date_and_amount(glance: NaiveView) -> Guesses:
    return _joined(glance, "date", "amount_cents")


def amount(glance: NaiveView) -> Guesses:
    return _joined(glance, "amount_cents")


def party_totals(glance: NaiveView) -> Guesses:
    """If one party's total is out, its record for the difference, or else all its vouchers."""
    for both in glance.stacked:
        out = both.filter((_cents * pl.col("side")).sum().over("party") != 0)
        if out["party"].n_unique() == 1:
            books = out.filter(side=1)
            found = _explaining(books, out.filter(side=-1))
            yield found if found.height else books


def grand_total(glance: NaiveView) -> Guesses:
    return (_explaining(*side) for side in glance.sides)


def _explaining(books: pl.DataFrame, evidence: pl.DataFrame) -> pl.DataFrame:
    """The vouchers for the whole difference or half of it, or else the evidence for it."""
    excess = int(books["amount_cents"].sum()) - int(evidence["amount_cents"].sum())
    doubled = books.filter((_cents == excess) | (2 * _cents == excess))
    return doubled if doubled.height else evidence.filter(_cents == -excess)


def twins(glance: NaiveView) -> Guesses:
    yield glance.vouchers.filter(pl.len().over("date", "party", "amount_cents") > 1)


def twins_on_any_day(glance: NaiveView) -> Guesses:
    yield glance.vouchers.filter(pl.len().over("party", "amount_cents") > 1)


def largest(glance: NaiveView) -> Guesses:
    yield glance.vouchers.filter(_cents == _cents.max()).head(1)


def memo_only(glance: NaiveView) -> Guesses:
    """Vouchers that repeat another's memo, and those whose memo is seen elsewhere only with other accounts."""
    lines = glance.task.tables["journal"]["voucher_id", "account", "memo"].drop_nulls("memo")
    lines = lines.with_columns(coding=pl.col("account").hash() % 2**32)
    booked = lines.group_by(record="voucher_id").agg(pl.first("memo"), pl.sum("coding"))
    repeated, within = booked.filter(pl.col("memo").is_duplicated()), _record.is_in(glance.vouchers["record"].implode())
    yield repeated.filter(within)
    yield repeated.filter(pl.len().over("memo", "coding") == 1).filter(within)


BASELINES = {
    baseline.__name__: baseline
    for baseline in (date_and_amount, amount, party_totals, grand_total, twins, twins_on_any_day, largest, memo_only)
}
MEANINGS = {  # For the build's report: what each one blames.
    "date_and_amount": "the record that has no partner of the same date and amount",
    "amount": "the record that has no partner of the same amount",
    "party_totals": "the one party whose total is out",
    "grand_total": "the record that equals the whole difference, or half of it",
    "twins": "vouchers with the same date, party and amount",
    "twins_on_any_day": "vouchers with the same party and amount",
    "largest": "the largest voucher",
    "memo_only": "vouchers that repeat another's memo",
}


def baselines_that_solve(task: Task, record: Record) -> list[str]:
    """The baselines that diagnose the task. Finding nothing is no diagnosis, since each is blind to most faults."""
    view = NaiveView(task)
    return [
        name
        for name, baseline in BASELINES.items()
        if any(guess.height and names_the_faults(record, guess["record"].to_list()) for guess in baseline(view))
    ]
