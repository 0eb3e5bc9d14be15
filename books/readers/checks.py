"""What must hold for an export in any format."""

from dataclasses import dataclass, replace

import polars as pl

from books.export import REPORTED, Export
from books.problems import Problem, problems_in

MAX_TURNOVER_CENTS = 2**61  # Keeps every sum, also with a fault added, inside 64 bits.
TOLERATED_ONE_IN = 20  # With more unbalanced vouchers than this, the file is more likely misread or cut than untidy.


@dataclass(frozen=True)
class RowCounts:
    """What became of a table's rows, or of another format's records that hold an amount."""

    read: int
    reported: int  # Rows that could not be taken apart. A row that is read may have a problem too.
    left_out: dict[str, list[int]]  # Their lines, by reason.


def row_counts(export: Export) -> RowCounts:
    left_out = export.left_out.filter(pl.col("reason") != REPORTED).drop_nulls().sort("line")
    reasons = dict(left_out.group_by("reason", maintain_order=True).agg("line").rows())
    tables = (export.postings, export.statement_lines, export.invoices, export.balances)
    read = sum(table.height for table in tables) if export.rows_read is None else export.rows_read
    return RowCounts(read, export.left_out.filter(reason=REPORTED).height, reasons)


def checked(export: Export) -> Export:
    """The export with all its problems, in the file's order, and with each statement's days and cause filled in."""
    problems = list(export.problems)
    for frame in (export.postings, export.statement_lines, export.balances):
        if frame["amount_cents"].cast(pl.Int128).abs().sum() > MAX_TURNOVER_CENTS:
            cause = "the amounts add up to more than tieout can hold"
            return replace(export, problems=problems + problems_in(frame.head(1), None, cause, None))
    export = replace(export, postings=_one_opening(export.postings))
    reported = [problem.line for problem in problems if problem.line]
    for frame in (export.postings, export.balances):
        unnamed = frame.filter(pl.col("account").is_null(), ~pl.col("line").is_in(reported))
        problems += problems_in(unnamed, "account", "the account is missing", None)
    if not export.refusals:
        for frame in (export.postings, export.statement_lines):
            if frame.height and (frame["amount_cents"] == 0).all():
                cause = "every amount is zero or empty; is the amount in another column?"
                problems += problems_in(frame.head(1), None, cause, None)
    statements, untied = _statements(export)
    problems += untied + _unbalanced(export.postings)
    problems.sort(key=lambda problem: (problem.file, problem.line or 0))
    return replace(export, problems=problems, statements=statements)


def _one_opening(postings: pl.DataFrame) -> pl.DataFrame:
    """A detailed opening journal keeps each open item's own date, and balances only as a whole."""
    opens, cents, date = (pl.col("voucher_kind") == "opening").fill_null(False), pl.col("amount_cents"), pl.col("date")
    lines = postings.filter(opens)
    is_whole = lines.select((cents.sum() == 0) & ~cents.has_nulls() & ~date.has_nulls()).item()
    if not is_whole or not lines.group_by("voucher").agg(cents.sum() != 0)["amount_cents"].any():
        return postings
    day = pl.min_horizontal(date.filter(opens).max(), date.filter(~opens).min())
    first = {name: pl.col(name).filter(opens).first() for name in ("voucher", "source_id")}
    joined = {name: pl.when(opens).then(value).otherwise(name) for name, value in {**first, "date": day}.items()}
    return postings.with_columns(**joined).sort("voucher", maintain_order=True)


def _unbalanced(postings: pl.DataFrame) -> list[Problem]:
    readable = (pl.col("amount_cents").is_not_null() & pl.col("date").is_not_null()).alias("read")
    sums = postings.select("voucher", "amount_cents", readable).group_by("voucher")
    sums_by_voucher = sums.agg(pl.col("read").all(), difference=pl.sum("amount_cents"))
    wrong = sums_by_voucher.filter("read", pl.col("difference") != 0)
    vouchers = (
        postings.join(wrong, on="voucher", maintain_order="left")
        .group_by("voucher", maintain_order=True)
        .agg(pl.first("file", "line", "source_id", "difference"), last=pl.last("line"))
    )
    text = "the voucher does not balance: debits less credits are {} cents over lines {} to {}"
    cause = pl.format(text, "difference", "line", "last")
    split = pl.col("source_id").is_not_null() & (pl.sum("difference").over("source_id") == 0)
    cause = pl.when(split).then(cause + "; its other lines have another date").otherwise(cause)
    tolerable = wrong.height * TOLERATED_ONE_IN <= sums_by_voucher.height
    return [replace(problem, tolerable=tolerable) for problem in problems_in(vouchers, None, cause, "source_id")]


def _statements(export: Export) -> tuple[pl.DataFrame, list[Problem]]:
    """A statement covers the days of its entries, and its opening balance plus its entries is its closing balance."""
    entries = export.statement_lines.group_by("statement").agg(
        first=pl.min("date"), last=pl.max("date"), sum=pl.sum("amount_cents")
    )
    statements = export.statements.join(entries, on="statement", how="left", maintain_order="left").with_columns(
        last_day=pl.coalesce(pl.max_horizontal("last_day", "last"), "first_day"),
        difference=pl.col("opening_cents") + pl.col("sum").fill_null(0) - pl.col("closing_cents"),
    )
    text = "the statement does not tie: its opening balance plus its entries, less its closing balance, is {} cents"
    untied = pl.when(pl.col("difference") != 0).then(pl.format(text, "difference"))
    found = [] if export.refusals else problems_in(statements, None, untied, None)
    statements = statements.with_columns(
        first_day=pl.min_horizontal("first_day", "first", "last_day"), cause=pl.coalesce(untied, "cause")
    )
    return statements.select(export.statements.columns), [replace(problem, tolerable=True) for problem in found]
