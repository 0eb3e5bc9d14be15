"""The trial balance and the result by month, beside the source's own figures, for an accountant to agree."""

import datetime
from dataclasses import dataclass

import polars as pl

from books.contracts.result import LONGEST_YEAR, STATED_RESULT
from books.contracts.summary import Summary

EARLIER_RESULT = "Result of earlier periods"

_CENTS, _DATE = pl.col("amount_cents"), pl.col("date")
_MONTHLY = "#PSALDO"


@dataclass(frozen=True)
class Agreement:
    """`source_cents` is null where the source states nothing."""

    day: datetime.date  # The last one for which the source states balances, or else that of the last voucher.
    since: datetime.date  # Income and expenses count from this day.
    trial_balance: pl.DataFrame  # account, name, type, books_cents and source_cents, debit positive.
    months: pl.DataFrame  # month, income_cents, expense_cents, books_cents and source_cents, profit positive.
    results: pl.DataFrame  # month, label, books_cents and source_cents, for the results of longer periods.


def agreement(summary: Summary) -> Agreement:
    stated = summary.figures("closing", "report", "result").filter(pl.col("label").ne_missing(_MONTHLY))
    stated = stated if stated.height else summary.figures("assertion")
    day = stated.select(pl.max("last_day")).item() or summary.daily.select(_DATE.max()).item()
    stated = stated.filter(last_day=day).filter(pl.col("export") == pl.col("export").last())
    source = stated.group_by("account").agg(source_cents=pl.sum("stated"))
    ways = [
        (since, _trial_balance(summary, source, since, day, closed))
        for since in _starts(summary, day)
        for closed in (False, True)
    ]
    since, rows = max(ways, key=lambda way: (way[1]["books_cents"] == way[1]["source_cents"]).sum())
    if {"closing", "report"} & set(stated["kind"]):  # Such a list leaves out only balances of nothing.
        listed = rows.drop_nulls("source_cents")["type"].implode()
        rows = rows.with_columns(
            pl.coalesce(
                "source_cents", pl.when(pl.col("type").is_in(listed), pl.col("account") != EARLIER_RESULT).then(0)
            )
        )
    results = STATED_RESULT.frame(summary).select("month", "label", books_cents="counted", source_cents="stated")
    is_monthly = pl.col("label").is_in([_MONTHLY, "the source's account types"])
    monthly = results.filter(is_monthly).sort("label").unique("month", keep="first").select("month", "source_cents")
    months = _months(summary).join(monthly, on="month", how="left", maintain_order="left")
    return Agreement(day, since, rows, months, results.filter(~is_monthly).sort("month", "label"))


def _starts(summary: Summary, day: datetime.date) -> list[datetime.date]:
    """Few sources say when their year began."""
    first = summary.daily.select(_DATE.min()).item()
    months = [datetime.date.fromisoformat(f"{month}-01") for month in summary.months]
    return [first, *[start for start in months if first < start <= day][-LONGEST_YEAR:]]


def _trial_balance(
    summary: Summary, source: pl.DataFrame, since: datetime.date, day: datetime.date, closed: bool
) -> pl.DataFrame:
    """`closed` says whether the period's own closing vouchers count."""
    lines = summary.daily.filter(day >= _DATE, closed | (since > _DATE) | (pl.col("voucher_kind") != "closing"))
    is_earlier = (since > _DATE) & pl.col("account").is_in(summary.accounts_of("income", "expense"))
    account = pl.when(is_earlier).then(pl.lit(EARLIER_RESULT)).otherwise("account").alias("account")
    rows = lines.group_by(account).agg(books_cents=_CENTS.sum()).join(source, on="account", how="full", coalesce=True)
    rows = rows.join(summary.books.accounts.select("account", "name", "type"), on="account", how="left")
    rows = rows.select("account", "name", "type", pl.col("books_cents").fill_null(0), "source_cents")
    return rows.filter(pl.any_horizontal(pl.col("books_cents", "source_cents") != 0)).sort(
        pl.col("type").is_null(), "account"
    )


def _months(summary: Summary) -> pl.DataFrame:
    def total(kind: str) -> pl.Expr:
        is_counted = pl.col("account").is_in(summary.accounts_of(kind)) & (pl.col("voucher_kind") == "ordinary")
        return _CENTS.filter(is_counted).sum()

    months = summary.daily.group_by("month").agg(income_cents=-total("income"), expense_cents=total("expense"))
    return months.with_columns(books_cents=pl.col("income_cents") - pl.col("expense_cents")).sort("month")
