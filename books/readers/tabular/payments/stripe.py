"""Stripe's balance transactions: the balance history, and the itemised reports of balance changes."""

import polars as pl

from books.export import Export
from books.readers.tabular.payments.entries import read_one_currency, statement
from books.readers.tabular.rows import Rows, all_empty


def read(rows: Rows) -> Export:
    read_one_currency(rows)
    again = ~pl.col("transaction").is_first_distinct() & ~all_empty("transaction")
    rows.report(again, "transaction", "the transaction is listed a second time", "transaction")
    unclear = ~pl.col("other_status").str.contains("(?i)^(available|pending)$")  # Both are in the balance.
    rows.report(unclear, "status", "neither available nor pending", "other_status")
    if not rows.frame["type"].str.contains("(?i)payout|transfer").any():
        rows.reading.notes.append("The report lists no payouts. If there were any, export all balance transactions.")
    return statement(rows, -pl.col("fee_cents"))
