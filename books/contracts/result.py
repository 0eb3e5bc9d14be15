"""The profit or loss that the source states, against the one that tieout's account types give."""

import datetime
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from books.contracts.judging import EQUAL, Contract
from books.contracts.summary import Summary
from books.tables import MONTH

LONGEST_YEAR = 18  # months

_DAY = datetime.timedelta(days=1)
_ACCOUNT, _CENTS, _CLOSES = pl.col("account"), pl.col("amount_cents"), pl.col("voucher_kind") == "closing"
_RESULT_ROW = r"(?i)^(net (income|profit|loss|earnings)|current year.?s? earnings|profit for the (year|period))$"
_SCHEMA = {"month": pl.String, "label": pl.String, "stated": pl.Int64, "counted": pl.Int64, "blocks": pl.Boolean}

Comparison = tuple[str, str, int, int]  # Month, label, stated and counted, debit positive.


@dataclass(frozen=True)
class _RunningTotal:
    days: list[datetime.date]
    totals: list[int]  # One more than the days: the first is nothing.

    @classmethod
    def of(cls, entries: pl.DataFrame) -> "_RunningTotal":
        daily = entries.group_by("date").agg(_CENTS.sum()).sort("date")
        return cls(daily["date"].to_list(), [0, *daily["amount_cents"].cum_sum()])

    def through(self, day: datetime.date) -> int:
        return self.totals[bisect_right(self.days, day)]

    def years_to(self, day: datetime.date) -> Iterator[int]:
        """The total for each day on which the year may have begun, since few sources say."""
        yield (total := self.through(day))
        for _ in range(LONGEST_YEAR):
            day = day.replace(day=1) - _DAY
            yield total - self.through(day)


def _results(summary: Summary) -> pl.DataFrame:
    is_result = _ACCOUNT.is_in(summary.accounts_of("income", "expense"))
    ways = (_in_trial_balances, _in_closing_vouchers, _by_declared_types)
    rows = [*_in_figures(summary, is_result), *((*row, False) for way in ways for row in way(summary, is_result))]
    return pl.DataFrame(rows, _SCHEMA, orient="row").with_columns(-pl.col("stated", "counted"))


def _in_figures(summary: Summary, is_result: pl.Expr) -> Iterator[tuple[*Comparison, bool]]:
    """Such as SIE's. They hold the year's transfer of its result to equity, so that is taken out of them.

    A difference blocks where the vouchers give just what is stated, so that only an account's type can be wrong.
    """
    if (figures := summary.figures("result").drop_nulls("first_day")).is_empty():
        return
    earned = _RunningTotal.of(summary.daily.filter(is_result, ~_CLOSES))
    listed = _ACCOUNT.is_in(figures["account"].implode())
    transfers = _transfers(summary).filter(is_result | listed)
    periods = figures.group_by("export", "month", "label", "first_day", "last_day").agg(pl.sum("stated"), "account")
    is_equity = _ACCOUNT.is_in(summary.accounts_of("equity"))
    for _, month, label, first, last, stated, accounts in periods.iter_rows():
        closed = transfers.filter(pl.col("date").is_between(first, last))["amount_cents"].sum()
        counted = earned.through(last) - earned.through(first - _DAY)
        lines = summary.daily.filter(pl.col("date").is_between(first, last), _ACCOUNT.is_in(accounts))
        is_whole = lines["amount_cents"].sum() == stated
        is_mistyped = lines.filter(~is_equity, ~_CLOSES)["amount_cents"].sum() != counted
        yield month, label, stated - int(closed), counted, is_whole and is_mistyped


def _transfers(summary: Summary) -> pl.DataFrame:
    """The lines of closing vouchers, and of those within equity: some charts close through a result account there."""
    postings, is_equity = summary.books.postings, _ACCOUNT.is_in(summary.accounts_of("equity"))
    vouchers = postings.join(postings.filter(_CLOSES | is_equity), on="voucher", how="semi")
    return vouchers.filter(_CLOSES | is_equity.all().over("voucher"))


def _in_trial_balances(summary: Summary, is_result: pl.Expr) -> Iterator[Comparison]:
    """The balances of income and expenses, or a row that stands for them, from before or after the closing voucher."""
    if (figures := summary.figures("closing", "report")).is_empty():
        return
    sums_up = _ACCOUNT.str.contains(_RESULT_ROW) & ~_ACCOUNT.is_in(summary.daily["account"].unique().implode())
    lists = figures.filter(is_result | sums_up, pl.col("stated") != 0).group_by("export", "month", "last_day")
    cents = pl.col("stated")
    result = pl.when(sums_up.any()).then(cents.filter(sums_up).sum()).otherwise(cents.sum())
    totals = [_RunningTotal.of(summary.daily.filter(is_result, kinds)) for kinds in (~_CLOSES, pl.lit(True))]
    for _, month, day, stated in lists.agg(result).iter_rows():
        years = [year for total in totals for year in total.years_to(day)]
        yield month, "trial balance", stated, _nearest(stated, years)


def _in_closing_vouchers(summary: Summary, is_result: pl.Expr) -> Iterator[Comparison]:
    """What they move to equity. One that also closes cash moves the whole balance sheet, and states no result."""
    if "closing" not in summary.daily["voucher_kind"]:
        return
    is_equity = _ACCOUNT.is_in(summary.accounts_of("equity"))
    is_cash = _ACCOUNT.is_in(summary.books.accounts.filter(role="cash")["account"].implode())
    clears = (is_result.any() & is_equity.any() & ~is_cash.any()).over("voucher")
    lines = summary.books.postings.filter(_CLOSES).filter(clears & is_equity)
    earned = _RunningTotal.of(summary.daily.filter(is_result, ~_CLOSES))
    for month, day, stated in lines.group_by(MONTH).agg(pl.max("date"), _CENTS.sum()).iter_rows():
        ends = [day, day - _DAY] if day.day == 1 else [day]  # It may be dated on the next year's first day.
        years = [year for end in ends for year in earned.years_to(end)]
        yield month, "closing voucher", stated, _nearest(stated, years)


def _by_declared_types(summary: Summary, is_result: pl.Expr) -> Iterator[Comparison]:
    """Each month's result by the source's own list of which accounts make it."""
    if "section" not in summary.stated["kind"]:
        return
    sections = summary.stated.filter(kind="section").select("account", "stated")
    lines = summary.daily.filter(voucher_kind="ordinary").join(sections, on="account", how="left")
    months = lines.group_by("month").agg(
        declared=_CENTS.filter((pl.col("stated") == 1).fill_null(is_result)).sum(),
        counted=_CENTS.filter(is_result).sum(),
        listed=pl.col("stated").count(),
    )
    for month, stated, counted, listed in months.iter_rows():
        if listed:
            yield month, "the source's account types", stated, counted


def _nearest(stated: int, years: list[int]) -> int:
    return min(years, key=lambda total: abs(total - stated))


STATED_RESULT = Contract(
    name="stated_result",
    description="The profit or loss that the source states is the one that the account types in operator.toml give.",
    blocking=True,
    frame=_results,
    expectation=EQUAL,
    columns={"column_A": "stated", "column_B": "counted"},
    cause="stated results differ from the result by the account types in operator.toml",
    value="a profit of {stated} cents by {label}, and of {counted} by operator.toml",
)
