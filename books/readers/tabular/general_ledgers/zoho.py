"""The Account Transactions report of Zoho Books."""

import polars as pl

from books.export import Export
from books.readers.tabular.general_ledgers.lines import check_totals, into_vouchers, read_amounts
from books.readers.tabular.rows import Rows, all_empty


def read(rows: Rows) -> Export:
    if rows.has("foreign_debit", "foreign_credit"):  # The currency is then that of these columns.
        rows.derive(foreign_currency=pl.col("currency"), currency=pl.lit(None, pl.String))
    read_amounts(rows, all_empty("voucher"))
    check_totals(rows, pl.col("summary"))
    has_contact = ~all_empty("contact")  # The details are then the contact's name.
    rows.derive(
        party=pl.coalesce("party", pl.when(has_contact).then("note")),
        note=pl.when(~has_contact | (pl.col("note") != pl.col("party"))).then("note"),
        reference=pl.coalesce("reference", "other_reference"),
    )
    return into_vouchers(rows)
