"""A version for each month of an operator's books, which changes with that month's content and with no other's."""

import hashlib
from collections import defaultdict

import polars as pl

from books.tables import BOOK_TABLES, Books
from pipeline.workspace.home import Workspace
from pipeline.workspace.stage import MonthOutcome

_DATES = {name: "date" for name, table in BOOK_TABLES.items() if "date" in table} | {"statements": "last_day"}


def month_versions(workspace: Workspace, books: Books) -> dict[str, MonthOutcome]:
    """A month holds its postings, the accounts that they use, and the other records that are dated in it.

    Voucher numbers and places in an export do not count, since they shift when an earlier month is restated.
    """
    hashes = defaultdict[str, list[pl.Series]](list)
    for name, date in _DATES.items():
        columns = [c for c, column in BOOK_TABLES[name].items() if column.treatment != "drop" and c != "voucher"]
        for period, rows in _row_hashes(getattr(books, name), date, columns).items():
            hashes[period].append(rows)
    used = books.postings.select(pl.col("date").dt.truncate("1mo"), "account").unique()
    chart = used.join(books.accounts, on="account", how="left").sort("date", "account")
    months = {}
    for period, accounts in _row_hashes(chart, "date", books.accounts.columns).items():
        content = hashlib.sha256(pl.concat([*hashes[period], accounts]).to_numpy().tobytes()).hexdigest()
        counts = {"lines": len(hashes[period][0]), "accounts": len(accounts)}
        months[period] = MonthOutcome(version=keyed_version(workspace, content), counts=counts)
    return months


def keyed_version(workspace: Workspace, digest: str) -> str:
    """Dagster's records outlive a withdrawal, so a guess at the books must not be testable against them."""
    return workspace.key.derive("data version", digest).hex()[:16]


def _row_hashes(frame: pl.DataFrame, date: str, columns: list[str]) -> dict[str, pl.Series]:
    rows = frame.select(month=pl.col(date).dt.truncate("1mo"), row=frame.select(columns).hash_rows()).drop_nulls()
    return {f"{month:%Y-%m}": part["row"] for (month,), part in rows.partition_by("month", as_dict=True).items()}
