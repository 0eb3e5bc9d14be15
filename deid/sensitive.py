"""Which lines belong to sensitive accounts, such as payroll, whose memos say too much even without a name."""

import polars as pl

from books.operator import Operator
from books.tables import Books

CLEARING_DAYS = 7


def sensitive_accounts(books: Books, operator: Operator) -> list[str]:
    marked = {name: account.sensitive for name, account in operator.accounts.items() if account.sensitive is not None}
    return [name for name, role in books.accounts["account", "role"].iter_rows() if marked.get(name, role == "payroll")]


def sensitive_postings(books: Books, accounts: list[str]) -> pl.Series:
    """Every line of a voucher that touches one of the accounts, since its lines repeat one another's memos."""
    vouchers = books.postings["voucher"]
    return vouchers.is_in(vouchers.filter(books.postings["account"].is_in(accounts)).unique().implode())


def sensitive_bank_lines(books: Books, postings: pl.Series) -> pl.Series:
    """The statement lines that may be the bank's side of those postings, by account, amount and date."""
    paid = books.postings.select("account", "amount_cents", booked="date").filter(postings).unique().sort("booked")
    lines = books.statement_lines.select("account", "amount_cents", "date").with_row_index("row").sort("date")
    nearest = lines.join_asof(
        paid,
        left_on="date",
        right_on="booked",
        by=["account", "amount_cents"],
        strategy="nearest",
        tolerance=f"{CLEARING_DAYS}d",
        check_sortedness=False,
    )
    return nearest.sort("row")["booked"].is_not_null()
