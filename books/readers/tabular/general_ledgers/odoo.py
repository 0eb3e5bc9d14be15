"""Odoo's list of Journal Items, flat or grouped."""

import polars as pl

from books.export import Export
from books.readers.tabular.general_ledgers.lines import check_totals, into_vouchers, leave_out, read_amounts, says
from books.readers.tabular.rows import Rows, all_empty, undated

_COUNT = r" \(([0-9]{1,9})\)$"


def read(rows: Rows) -> Export:
    # A group's row has its name and its count in the first column, and nothing else but sums.
    first = min(rows.layout.fields, key=rows.layout.fields.__getitem__)
    is_group = says(first, _COUNT) & all_empty(*({"date", "account", "voucher"} - {first}))
    read_amounts(rows, is_group | (undated() & all_empty("account", "voucher")))
    rows.derive(count=pl.when(is_group).then(pl.col(first).str.extract(_COUNT).cast(pl.Int64)))
    _check_groups(rows)
    check_totals(rows, pl.col("summary") & all_empty("count"))
    rows.keep(~pl.col("summary"), "total, balance or heading")
    if rows.has("status"):
        unknown = ~says("status", "^(posted|draft|unposted|cancel(l?ed)?)$")
        rows.report(unknown, "status", "neither Posted, Draft nor Cancelled", "status")
        leave_out(rows, ~unknown & ~says("status", "^posted$"))
    else:
        rows.reading.notes.append("The list has no Status column, so every entry that has a number counts as posted.")
        leave_out(rows, says("voucher", r"^(/$|\*|draft\b|cancell?ed\b)") | all_empty("voucher"))
    return into_vouchers(rows, [("journal", "voucher"), ("voucher",)])


def _check_groups(rows: Rows) -> None:
    """A group's sums are those of as many lines after it as it counts."""
    if rows.reading.problems or not rows.frame["count"].count():
        return
    lines, before = rows.frame.filter(~pl.col("summary")), (~pl.col("summary")).cum_sum().cast(pl.Int64)
    end = before + pl.col("count").fill_null(0)
    wrong = end > lines.height
    for side in ("debit", "credit"):
        sums = pl.lit(pl.concat([pl.Series([0]), lines[f"{side}_cents"].cum_sum()]))
        counted = sums.gather(end.clip(upper_bound=lines.height)) - sums.gather(before)
        wrong |= ~all_empty(side) & (pl.col(f"{side}_cents") != counted)
    rows.report(~all_empty("count") & wrong, "debit", "the group's count or sums differ from its rows")
