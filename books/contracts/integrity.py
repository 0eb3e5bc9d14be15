"""The books are whole: vouchers balance, accounts exist, and no line was lost on the way in."""

import polars as pl

from books.contracts.judging import EQUAL, PRESENT, Contract
from books.contracts.summary import Summary
from books.tables import CREDITS, DEBITS, MONTH

_TOTALS = ["lines", "debit_cents", "credit_cents"]


def _vouchers(summary: Summary) -> pl.DataFrame:
    """A voucher that suspense balances costs its month. One that is unbalanced as it is written stops the operator."""
    cents, written, postings = pl.col("amount_cents"), pl.col("written"), summary.books.postings
    # A voucher's lines lie together, and a running total is far faster than grouping them all.
    is_last = pl.col("voucher").ne_missing(pl.col("voucher").shift(-1))
    ends = postings.select("voucher", written=cents.cum_sum()).filter(is_last)
    runs = ends.with_columns(written - written.shift(1, fill_value=0)).filter(written != 0)
    sums = runs.group_by("voucher").agg(written.sum()).filter(written != 0)
    # The lines that tieout adds have no export.
    added = postings.filter(pl.col("export").is_null()).group_by("voucher").agg(given=-cents.sum())
    wrong = sums.join(added.filter(pl.col("given") != 0), on="voucher", how="full", coalesce=True)
    days = postings.filter(pl.col("voucher").is_in(wrong["voucher"].implode())).select("voucher", "date")
    unbalanced = wrong.join(days.unique("voucher"), on="voucher").select(
        MONTH, "voucher", difference=pl.coalesce(written, "given"), blocks=written.is_not_null()
    )
    # One row stands for a month's balanced vouchers, since the library takes seconds for each million rows.
    balanced = pl.DataFrame({"month": summary.months, "difference": [0] * len(summary.months)})
    return pl.concat([unbalanced, balanced], how="diagonal_relaxed")


def _accounts(summary: Summary) -> pl.DataFrame:
    used = summary.daily.select("month", "account").unique()
    return used.join(summary.books.accounts.select("account", listed=1), on="account", how="left")


def _counted_at_add(summary: Summary) -> pl.DataFrame:
    set_aside = summary.set_aside.group_by("export").agg(DEBITS, CREDITS, lines=pl.len().cast(pl.Int64))
    lines = pl.concat(frame.select("export", *_TOTALS) for frame in (summary.daily, set_aside)).drop_nulls("export")
    ingested = lines.group_by("export").sum().unpivot(index="export", value_name="ingested")
    added = pl.DataFrame([{"export": export, **totals} for export, totals in summary.source_totals.items()])
    totals = added.unpivot(_TOTALS, index="export", value_name="source").join(
        ingested, on=["export", "variable"], how="full", coalesce=True
    )
    return totals.fill_null(0).join(summary.daily.select("export", "month").unique(), on="export", how="left")


VOUCHERS_BALANCE = Contract(
    name="vouchers_balance",
    description="Each voucher's debits equal its credits as the source gave it, before any line to suspense.",
    blocking=True,
    frame=_vouchers,
    expectation=EQUAL,
    columns={"column_A": "difference", "column_B": 0},
    cause="vouchers do not balance",
    value="voucher {voucher}: debits less credits are {difference} cents",
)
ACCOUNTS_EXIST = Contract(
    name="accounts_exist",
    description="Each account that is posted to is listed in operator.toml.",
    blocking=True,
    frame=_accounts,
    expectation=PRESENT,
    columns={"column": "listed"},
    cause="accounts are missing from [accounts] in operator.toml",
    value="{account}",
)
TOTALS_EQUAL_SOURCE = Contract(
    name="totals_equal_source",
    description="Each export's lines, debits and credits are those that were counted when it was added.",
    blocking=True,
    frame=_counted_at_add,
    expectation=EQUAL,
    columns={"column_A": "source", "column_B": "ingested"},
    cause="totals differ from those counted when the exports were added; add them again if tieout or currency changed",
    value="export {export}, {variable}: {source} when added, {ingested} now",
)
STATED_TOTALS = Contract(
    name="stated_totals",
    description="The control totals and counts that a file states are those of its lines.",
    blocking=False,
    frame=lambda summary: summary.figures("total"),
    expectation=EQUAL,
    columns={"column_A": "stated", "column_B": "counted"},
    cause="totals or counts that a file states differ from its lines",
    value="export {export}, {label}: {stated} stated, {counted} read",
)
