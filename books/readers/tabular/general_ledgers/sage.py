"""The General Ledger report of Sage 50, US edition. It lists each account's lines, and numbers no vouchers."""

import polars as pl

from books.export import Export
from books.readers.tabular.general_ledgers.lines import (
    check_balance,
    check_totals,
    into_vouchers,
    leading_name,
    posted,
    read_amounts,
    says,
)
from books.readers.tabular.rows import Rows, all_empty

_WITH_A_PARTY = "^(SJ|PJ|CRJ|CDJ|PRJ)$"  # Sales, purchases, receipts, payments and payroll.


def read(rows: Rows) -> Export:
    rows.derive(account=pl.col("account").forward_fill())
    rows.derive(account_name=pl.col("account_name").forward_fill().over("account"))
    read_amounts(rows, all_empty("journal", "reference"))
    is_balance = pl.col("summary") & says("memo", "balance$") & all_empty("debit", "credit")
    check_totals(rows, pl.col("summary") & ~is_balance)
    if rows.frame.filter(is_balance).height:
        cause = "the account does not start with its balance; give Account ID and Account Description a column each"
        rows.report(pl.col("account").is_first_distinct() & ~is_balance, "account", cause, "account")
    openings = _checked_openings(rows, is_balance) if rows.has("balance") else None
    rows.derive(party=pl.when(says("journal", _WITH_A_PARTY)).then(leading_name(pl.col("memo"))))
    # The cost of a sale is in a journal of its own, and a deposit may gather receipts with other references.
    return into_vouchers(rows, [("journal", "reference"), ("reference",), ("journal",), ()], openings)


def _checked_openings(rows: Rows, is_balance: pl.Expr) -> pl.DataFrame:
    """Each account's first balance. The later ones follow from it, until a fiscal year ends."""
    year = says("memo", "^fiscal year end").cum_sum().shift(1, fill_value=0)
    rows.derive(year=year, before=pl.col("balance_cents") - posted().cum_sum().over("account"))
    rows.derive(start=pl.col("before").filter(is_balance).first().over("account", "year"))
    # A balance of nothing is left empty.
    rows.derive(balance=pl.when(is_balance).then(pl.col("balance").fill_null("0")))
    check_balance(rows, pl.col("before") != pl.col("start"))
    first = rows.frame.filter(is_balance).unique("account", keep="first", maintain_order=True)
    return first.select("account", "line", amount_cents="before", natural=False)
