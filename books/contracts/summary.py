"""The books added up once, so that each contract works on small frames."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from books.tables import MONTH, STATED, Books

COLUMNS = ("voucher", "voucher_kind", "date", "account", "amount_cents", "export")  # Of the postings.


@dataclass(frozen=True)
class Summary:
    books: Books
    set_aside: pl.DataFrame
    source_totals: Mapping[str, Mapping[str, int]]  # Each export's, as they were counted when it was added.
    stated: pl.DataFrame = field(default_factory=STATED.to_frame)
    last_month_is_open: bool = True

    @cached_property
    def daily(self) -> pl.DataFrame:
        """The postings' net amount, debits and lines, by day, account, kind of voucher and export."""
        cents = pl.col("amount_cents")
        postings = self.books.postings.lazy().with_columns(debit_cents=cents.clip(lower_bound=0))
        days = postings.group_by("date", "account", "voucher_kind", "export")
        sums = days.agg(pl.sum("amount_cents", "debit_cents"), lines=pl.len().cast(pl.Int64)).collect()
        months = sums.select(pl.col("date").unique()).with_columns(MONTH)
        return sums.join(months, on="date").with_columns(credit_cents=pl.col("debit_cents") - cents)

    @cached_property
    def months(self) -> list[str]:
        return self.daily["month"].unique().sort().to_list()

    def figures(self, *kinds: str) -> pl.DataFrame:
        """What the exports state about the books' months."""
        return self.stated.filter(pl.col("kind").is_in(kinds), pl.col("month").is_in(self.months))

    def accounts_of(self, *types: str) -> list[str]:
        return [account for account, kind in self.books.accounts["account", "type"].rows() if kind in types]


def with_balance(rows: pl.DataFrame, entries: pl.DataFrame, **sums: str) -> pl.DataFrame:
    """Adds to each row the sums of its `account`'s entries, of those with a `date` up to its `last_day`."""
    daily = entries.group_by("account", last_day="date").agg(**{name: pl.sum(column) for name, column in sums.items()})
    running = daily.sort("last_day").with_columns(pl.col(*sums).cum_sum().over("account"))
    rows = rows.drop(*sums, strict=False)
    joined = rows.sort("last_day").join_asof(running, on="last_day", by="account", check_sortedness=False)
    return joined.with_columns(pl.col(*sums).fill_null(0))
