"""Business Central's General Ledger Entries."""

import polars as pl

from books.export import Export
from books.readers.tabular.general_ledgers.lines import check_totals, into_vouchers, read_amounts, says
from books.readers.tabular.rows import Rows, all_empty

_PARTY = "^(customer|vendor|employee)$"


def read(rows: Rows) -> Export:
    read_amounts(rows, all_empty("voucher", "account"))
    check_totals(rows, pl.col("summary"))
    rows.derive(
        party=pl.when(says("source_type", _PARTY)).then("source").when(says("other_type", _PARTY)).then("other"),
        reference=pl.coalesce("reference", "voucher"),
        # A C marks the day between two fiscal years, on which the result is closed.
        voucher_kind=pl.when(says("date", "^C[0-9]")).then(pl.lit("closing")),
        date=pl.col("date").str.strip_prefix("C"),
    )
    # A journal may be set to balance by day, and not by document.
    return into_vouchers(rows, [("voucher", "voucher_kind"), ("voucher_kind",)])
