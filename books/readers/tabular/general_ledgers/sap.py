"""SAP's list of G/L account line items."""

import polars as pl

from books.export import Export
from books.readers.tabular.general_ledgers.lines import (
    NET,
    check_totals,
    into_vouchers,
    leave_out,
    read_amounts,
    says,
)
from books.readers.tabular.rows import Rows, all_empty, undated

_DEBIT, _CREDIT = "^(s|d|debit)$", "^(h|c|credit)$"
_POSTED = "^[AB]$"  # Clearing documents. An ordinary document has no status.
_OF_ONE_LEDGER = "^L$"  # It is not in the leading ledger, so the list must say which ledger it shows.
_UNPOSTED = "^[VWZSDM]$"  # Parked, noted, recurring and sample documents.


def read(rows: Rows) -> Export:
    read_amounts(rows, undated() & all_empty("voucher"))
    if rows.has("side"):
        _sides(rows)
    check_totals(rows, pl.col("summary"))
    unknown = ~all_empty("status") & ~says("status", f"{_POSTED}|{_UNPOSTED}")
    unknown &= ~says("status", _OF_ONE_LEDGER) | all_empty("book")
    rows.report(unknown, "status", "it is not clear whether a document with this status is posted", "status")
    for field in ("supplier", "customer"):
        rows.reading.name("detail", *rows.frame.filter(~all_empty("party"))[field].unique(maintain_order=True))
    leave_out(rows, says("status", _UNPOSTED) | says("symbol", "^@5D|parked|vorerfasst"))
    return into_vouchers(rows)


def _sides(rows: Rows) -> None:
    """Either every credit has a minus, or no amount has one."""
    is_line, is_credit = ~pl.col("summary") & (NET != 0), says("side", _CREDIT)
    rows.report(is_line & ~is_credit & ~says("side", _DEBIT), "side", "neither S nor H", "side")
    if rows.frame.filter(is_line, NET < 0).height:
        rows.report(is_line & (is_credit != (NET < 0)), "side", "the amount's sign is not that of its side", "side")
    else:
        signed = pl.when(is_line & is_credit).then(-NET).otherwise(NET)
        rows.derive(net_cents=signed, amount_cents=signed)
