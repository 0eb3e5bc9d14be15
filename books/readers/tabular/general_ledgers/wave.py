"""Wave's export of all accounting transactions. Its column of single amounts is signed by account, and is not used."""

import polars as pl

from books.export import Export
from books.readers.tabular.general_ledgers.lines import check_totals, into_vouchers, read_amounts
from books.readers.tabular.rows import Rows, all_empty, undated


def read(rows: Rows) -> Export:
    read_amounts(rows, undated() & all_empty("account"))
    check_totals(rows, pl.col("summary"))
    rows.reading.name("party", *rows.frame.filter(~all_empty("supplier"))["customer"].unique(maintain_order=True))
    rows.derive(reference=pl.coalesce("reference", "bill"))
    return into_vouchers(rows)
