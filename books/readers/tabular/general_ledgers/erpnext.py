"""ERPNext's General Ledger report, however it is grouped."""

import polars as pl

from books.export import Export
from books.readers.tabular.general_ledgers.lines import (
    NET,
    check_balance,
    check_totals,
    into_vouchers,
    leave_out,
    posted,
    read_amounts,
    says,
)
from books.readers.tabular.rows import Rows, all_empty


def read(rows: Rows) -> Export:
    read_amounts(rows, all_empty("date", "voucher"))
    opens, closes = (pl.col("summary") & says("account", f"^'?{word}") for word in ("opening", "closing"))
    check_totals(rows, pl.col("summary") & ~opens & ~closes)
    # The balance starts afresh on each row without a date.
    check_balance(rows, pl.col("balance_cents") != NET.cum_sum().over(pl.col("summary").cum_sum()))
    _check_closings(rows, opens, closes)
    if rows.frame.filter(opens, (pl.col("debit_cents") != 0) | (pl.col("credit_cents") != 0)).height:
        rows.reading.notes.append("The Opening rows are sums, and are not booked. Add a trial balance for the opening.")
    rows.reading.name("party", *rows.frame["party_number"].unique(maintain_order=True))
    leave_out(rows, says("cancelled", "^(1|yes|true)$"))
    # Each account ends in the company's abbreviation.
    endings = rows.frame.filter(~pl.col("summary"))["account"].str.extract(r" - (\S+)$").unique()
    rows.reading.name("detail", *(endings if len(endings) == 1 else ()))
    rows.derive(reference=pl.coalesce("reference", "settles", "voucher"))
    return into_vouchers(rows, [("journal", "voucher"), ("voucher",)])


def _check_closings(rows: Rows, opens: pl.Expr, closes: pl.Expr) -> None:
    """A closing row is its group's opening, or the report's, plus the lines since."""
    if not rows.reading.problems:
        rows.derive(before=NET - posted().cum_sum())
        opening = pl.when(opens).then("before")
        follows = [
            pl.col("before").eq_missing(start) for start in (opening.forward_fill(), opening.drop_nulls().first())
        ]
        rows.report(closes & ~pl.any_horizontal(follows), "debit", "the closing row is not the opening plus the lines")
