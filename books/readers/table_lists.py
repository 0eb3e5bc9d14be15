"""Tables that go with a ledger: invoice lists, trial balances, charts of accounts and lists of parties."""

import datetime
import re

import polars as pl

from books.chart import declared_class
from books.export import Export
from books.readers.rows import TOTAL, Rows, all_empty, names_total, undated

_SIDES = {
    "payables": r"(?i)payable|\bbills?\b|purchase|supplier|vendor|creditor|accpay|^a/?p\b",
    "receivables": r"(?i)receivable|sales|customer|debtor|accrec|^a/?r\b",
}
_FOOTER = r"(?i)^(accrual|cash) basis|^(mon|tues|wednes|thurs|fri|satur|sun)day, "


def read_invoices(rows: Rows) -> Export:
    labels = ("heading", "reference", "date", "supplier", "customer", "party")
    rows.keep(~(undated() & (all_empty("amount") | names_total(*labels) | all_empty(*labels))))
    void = pl.col("status").fill_null("").str.contains("(?i)^(void|deleted|draft|cancel)")
    payment = pl.col("type").fill_null("").str.contains("(?i)payment|deposit")
    if rows.frame.filter(void | payment).height:
        rows.reading.notes.append("Drafts, voided invoices and payments in the invoice list are left out.")
        rows.keep(~(void | payment))
    rows.derive(party=pl.coalesce("supplier", "customer", "party"), side=_side(rows))
    if rows.frame["side"].has_nulls():
        cause = "it is not clear whose invoices these are; give --table payables or --table receivables"
        raise rows.reading.source.refuse(cause, rows.layout.header[0])
    if rows.has("line_amount"):  # Each of an invoice's lines repeats its total.
        rows.keep(pl.struct("side", "party", "reference", "date", "amount").is_first_distinct())
    rows.report(rows.settle_currency(), "currency", "an invoice list has one currency, that of the books", "currency")
    rows.report(all_empty("amount"), "amount", "the amount is missing")
    rows.read_amounts("amount", "tax")
    rows.read_dates("date", "due_date")
    is_credit_note = pl.col("type").str.contains("(?i)credit( |$)|gutschrift|avoir|kreditfaktura|kreditnota")
    signed = {
        name: pl.when(is_credit_note).then(-pl.col(name).abs()).otherwise(name)
        for name in ("amount_cents", "tax_cents")
    }
    rows.derive(**signed)
    rows.derive(tax_cents=pl.when(pl.col("tax").is_not_null()).then("tax_cents"))
    rows.reading.extend("invoices", rows.frame)
    return rows.reading.export(rows.layout.preset.format)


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


def read_balances(rows: Rows) -> Export:
    """A trial balance gives its opening column, or else its balances at the end of the day in its title."""
    rows.derive(account=pl.coalesce("account", "account_name", "heading"))
    amounts = ["opening"] if rows.has("opening") else ["debit", "credit", "amount"]
    rows.keep(~names_total("heading", "account") & pl.col("account").is_not_null() & ~all_empty(*amounts))
    rows.settle_currency()
    if rows.has("opening"):
        rows.read_amounts("opening")
        rows.derive(net_cents=pl.col("opening_cents"))
    else:
        rows.read_net()
        if rows.has("debit", "credit") and not rows.reading.problems and (cents := rows.frame["net_cents"].sum()):
            cause = f"the trial balance's debits less its credits are {cents} cents; rows named Total do not count"
            rows.reading.report(rows.layout.header[0], None, cause)
    day = None
    if period := rows.period:
        day = period[1] + datetime.timedelta(days=1) if not rows.has("opening") else None
        day = day or (period[0] if period[0] < period[1] else None)
    elif not rows.has("opening"):
        rows.reading.notes.append("The trial balance has no date in its title, so it is taken to open the books.")
    # One column that does not add up to nothing shows each balance on its account's usual side.
    natural = (rows.has("opening") or not rows.has("debit", "credit")) and rows.frame["net_cents"].sum() != 0
    stated = rows.frame.with_columns(date=pl.lit(day, pl.Date), amount_cents="net_cents", natural=pl.lit(natural))
    rows.reading.extend("balances", stated)
    _accounts(rows)
    return rows.reading.export(rows.layout.preset.format)


def read_general_ledger(rows: Rows) -> Export:
    """QuickBooks lists each account's lines, which do not add up to vouchers. What it gives is the opening balances."""
    rows.reading.name("party", *rows.frame["party"].drop_nulls().unique(maintain_order=True))
    headings = rows.frame["heading"].drop_nulls().to_list()
    paths, path = list[str | None](), list[str]()
    for index, heading in enumerate(headings):
        if re.match(TOTAL, heading):
            if path and heading == f"Total for {path[-1]} with sub-accounts":
                path.pop()
            paths.append(None)
            continue
        paths.append(":".join([*path, heading]))
        # An account is a parent if its sub-accounts are totalled before its name comes again.
        closing = f"Total for {heading} with sub-accounts"
        if next((later for later in headings[index + 1 :] if later in (heading, closing)), None) == closing:
            path.append(heading)
    section = pl.lit(pl.Series([None, *paths], dtype=pl.String)).gather(pl.col("heading").is_not_null().cum_sum())
    begins = pl.coalesce("account", "date").str.contains("(?i)^beginning balance$").fill_null(False)
    rows.derive(section=section, begins=begins)
    rows.keep(pl.col("begins") | ~undated())
    rows.derive(date=pl.when(~pl.col("begins")).then("date"))
    period = rows.period
    if not period:
        rows.read_dates("date", required=False)
    rows.settle_currency()
    rows.read_amounts("amount")
    day = period[0] if period else rows.frame["date"].min()
    opening = pl.col("amount_cents").filter("begins").sum()
    balances = (
        rows.frame.drop_nulls("section").group_by(account="section", maintain_order=True).agg(opening, pl.first("line"))
    )
    rows.reading.extend("balances", balances.with_columns(date=pl.lit(day, pl.Date), natural=True))
    rows.reading.notes.append(
        "A general ledger report gives opening balances only. The vouchers come from the Journal."
    )
    return rows.reading.export(rows.layout.preset.format)


def read_accounts(rows: Rows) -> Export:
    rows.derive(account=pl.coalesce("account", "account_name"))
    is_layout = all_empty("type") & (names_total("account") | pl.col("account").str.contains(_FOOTER))
    rows.keep(~is_layout)
    _accounts(rows)
    return rows.reading.export(rows.layout.preset.format)


def _accounts(rows: Rows) -> None:
    for account, name, stated, line in rows.frame.select("account", "account_name", "type", "line").iter_rows():
        kind, role = declared_class(stated or "")
        rows.reading.add("accounts", account=account, name=name, type=kind, role=role, line=line)


def read_parties(rows: Rows) -> Export:
    person = pl.concat_str("forename", "surname", separator=" ", ignore_nulls=True).replace("", None)
    rows.derive(name=pl.coalesce("party", person), person=person)
    rows.keep(~pl.col("name").str.contains(_FOOTER))
    rows.reading.extend("parties", rows.frame)
    rows.reading.name("party", *rows.frame["person"].drop_nulls())
    return rows.reading.export(rows.layout.preset.format)
