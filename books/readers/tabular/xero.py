"""Xero's Journal Report, in which each journal has a heading with its narration."""

import polars as pl

from books.export import Export
from books.readers.tabular import ledger
from books.readers.tabular.rows import Rows
from books.tables import conform

_HEADING = r"^ID ([0-9]+) ?(.*?)(?: ?\([^()]*Posted by [^()]*\))?$"
_CODED = r"^(.*) \(([\w.-]+)\)$"


def read(rows: Rows) -> Export:
    """The heading stands in the first column, and is often the only text that a journal has."""
    heading = pl.coalesce("heading", "date", "voucher").str.extract_groups(_HEADING).struct
    number, narration = (heading[part].forward_fill() for part in (0, 1))
    narration = pl.when(number == pl.col("voucher")).then(narration.replace("", None))
    rows.derive(note=pl.coalesce("note", narration))
    return ledger.read(rows)


def read_classic(rows: Rows) -> Export:
    """In the older layout, the heading also has the journal's date, and a header follows it."""
    above = [cell.strip() for cell in next(cells for cells in reversed(rows.title) if any(cells)) if cell.strip()]
    first = pl.DataFrame({"account": above[:1], "credit": above[-1:]})
    rows.frame = pl.concat([conform(first, rows.frame.schema), rows.frame])
    rows.title = [cells for cells in rows.title if above[0] not in cells]
    account = pl.col("account")
    is_heading = account.str.contains(_HEADING).fill_null(False)
    rows.reading.name("party", *rows.frame["account"].str.extract("Posted by (.*) on ").drop_nulls().unique().sort())

    def from_heading(value: pl.Expr) -> pl.Expr:
        return pl.when(account.is_not_null()).then(value.first().over(is_heading.cum_sum()))

    rows.derive(
        voucher=from_heading(account.str.extract(_HEADING, 1)),
        memo=from_heading(account.str.extract(_HEADING, 2).replace("", None)),
        date=from_heading(pl.coalesce("credit", "debit")),
    )
    rows.keep(~is_heading)
    rows.derive(account=pl.coalesce(account.str.extract(_CODED, 2), account), account_name=account.str.extract(_CODED))
    rows.layout.fields["voucher"] = rows.layout.fields["account"]
    return ledger.read(rows)
