"""A list of suppliers' or customers' invoices."""

import polars as pl

from books.export import Export
from books.readers.tabular.rows import Rows, all_empty, names_total, undated

_SIDES = {
    "payables": r"(?i)payable|\bbills?\b|purchase|supplier|vendor|creditor|accpay|^a/?p\b|^p[ic]$",
    "receivables": r"(?i)receivable|sales|customer|debtor|accrec|^a/?r\b|^s[ic]$",
}
_NOT_POSTED = r"(?i)^(void|deleted|draft|cancel|submitted|awaiting approval|entwurf|storniert|brouillon|annul|concept)"
_NO_INVOICE = (
    r"(?i)payment|deposit|receipt|estimate|quot(e|ation)|order$|journal|transfer|credit card|^(check|cheque|expense)$|"
    r"^[sp][rpa]$"
)
_CREDIT_NOTE = (
    r"(?i)credit($|[ _-]?(not|memo|fact))|^[sp]c$|^cn$|gutschrift|rechnungskorrektur|avoir|kredit(faktura|nota)"
)
_INVOICE = ("side", "party", "reference", "date")


def read(rows: Rows) -> Export:
    labels = ("heading", "reference", "date", "supplier", "customer", "party")
    rows.keep(~(undated() & (all_empty("amount") | names_total(*labels) | all_empty(*labels))))
    rows.keep(~all_empty("amount", "reference", "supplier", "customer", "party"))  # Such as "1 - 30 days past due".
    for name in ("supplier", "customer", "party"):  # Also of the rows that are left out, and a firm's contact person.
        rows.reading.name("party", *rows.frame[name].unique(maintain_order=True))
    other = pl.col("status").str.contains(_NOT_POSTED) | pl.col("type").str.contains(_NO_INVOICE)
    if rows.frame.filter(other).height:
        rows.reading.notes.append(
            "Drafts, voided invoices and rows that are no invoice, such as payments, are left out."
        )
        rows.keep(~other.fill_null(False))
    rows.derive(party=pl.coalesce("supplier", "customer", "party"), side=_side(rows))
    if rows.frame["side"].has_nulls():
        cause = "it is not clear whose invoices these are; give --table payables or --table receivables"
        raise rows.reading.source.refuse(cause, rows.layout.header[0])
    rows.report(rows.settle_currency(), "currency", "an invoice list has one currency, that of the books", "currency")
    rows.report(all_empty("amount"), "amount", "the amount is missing")
    rows.read_amounts("amount", "tax")
    rows.read_dates("date", "due_date")
    _one_row_each(rows)
    cents = pl.col("amount_cents", "tax_cents")
    rows.frame = rows.frame.with_columns(
        pl.when(pl.col("type").str.contains(_CREDIT_NOTE)).then(-cents.abs()).otherwise(cents)
    )
    rows.derive(tax_cents=pl.when(pl.col("tax").is_not_null()).then("tax_cents"))
    rows.reading.extend("invoices", rows.frame)
    return rows.reading.export(rows.layout.preset.format)


def _one_row_each(rows: Rows) -> None:
    """In a list of invoice lines, each line repeats its invoice's total, or else has its own part of it."""
    if rows.has("line_amount"):
        rows.keep(pl.struct(*_INVOICE, "amount_cents").is_first_distinct())
    elif rows.has("quantity"):
        rows.derive(
            invoice=pl.when(pl.col("reference").is_null()).then("line").otherwise(pl.min("line").over(_INVOICE))
        )
        for name in ("amount_cents", "tax_cents"):
            if rows.frame.select((pl.n_unique(name).over("invoice") > 1).any()).item():
                rows.derive(**{name: pl.sum(name).over("invoice")})
        rows.keep(pl.col("invoice").is_first_distinct())


def _side(rows: Rows) -> pl.Expr:
    """From the user, the party's column, the row's type or the title, in that order."""
    title = pl.lit(" ".join(cell for cells in rows.title for cell in cells))
    by_column = [
        pl.when(pl.col(name).is_not_null() | (not rows.has(other) and rows.has(name))).then(pl.lit(side))
        for name, other, side in (("supplier", "customer", "payables"), ("customer", "supplier", "receivables"))
    ]
    by_words = [
        pl.when(text.str.contains(words)).then(pl.lit(side))
        for text in (pl.col("type"), title)
        for side, words in _SIDES.items()
    ]
    return pl.coalesce(pl.lit(rows.layout.preset.side, pl.String), *by_column, *by_words)
