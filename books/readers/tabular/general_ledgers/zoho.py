"""The Account Transactions report of Zoho Books."""

import polars as pl

from books.export import Export
from books.readers.tabular.general_ledgers.lines import check_totals, into_vouchers, read_amounts
from books.readers.tabular.rows import Rows, all_empty


def read(rows: Rows) -> Export:
    # One cell holds the title's lines: the business, the report, its basis and its period.
    rows.title = [[line] for cells in rows.title for cell in cells for line in cell.splitlines() if line.strip()]
    if len(rows.title) > 1 and rows.title[1][0].strip().lower() == "account transactions":
        rows.reading.name("own", rows.title[0][0])
    read_amounts(rows, all_empty("voucher"))
    check_totals(rows, pl.col("summary"))
    has_contact = ~all_empty("contact")  # The details are then the contact's name.
    rows.derive(
        party=pl.coalesce("party", pl.when(has_contact).then("note")),
        note=pl.when(~has_contact | (pl.col("note") != pl.col("party"))).then("note"),
        reference=pl.coalesce("reference", "other_reference"),
    )
    return into_vouchers(rows)
