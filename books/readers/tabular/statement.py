"""A bank's table of entries."""

import re

import polars as pl

from books.export import Export
from books.readers.tabular.rows import Rows, all_empty, names_total, undated

_BALANCE_ROW = (
    r"(?i)^((opening|closing|beginning|ending|starting|previous) balance|balance (brought|carried) forward|"
    r"anfangssaldo|endsaldo|(alter|neuer) kontostand|beginsaldo|eindsaldo|solde (initial|final|précédent|au))\b"
)
_NOT_BOOKED = r"(?i)^(pending|declined|failed|reverted|cancell?ed|vorgemerkt|umsatz vorgemerkt)$"
_ACCOUNT_NUMBER = re.compile(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]){11,30}\b|\b[0-9]{8,}\b")


def read(rows: Rows) -> Export:
    amounts, labels = ("amount", "debit", "credit"), ("heading", "date", "description", "party", "reference")
    rows.derive(states_balance=pl.coalesce("description", "party").str.contains(_BALANCE_ROW).fill_null(False))
    is_total = undated() & (names_total(*labels) | all_empty(*labels))
    rows.keep(~is_total & ~(all_empty(*amounts) & ~pl.col("states_balance") & undated()))
    if rows.frame["status"].str.contains(_NOT_BOOKED).any():
        rows.reading.notes.append("Entries that the bank has not booked are left out.")
        rows.keep(~pl.col("status").fill_null("").str.contains(_NOT_BOOKED))
    rows.report(all_empty(*amounts) & ~pl.col("states_balance"), "amount", "the amount is missing")
    if not rows.has("side") and rows.frame["type"].str.contains("(?i)^(debit|credit|dr|cr)$").all(ignore_nulls=False):
        rows.derive(side=pl.col("type"))
    rows.report(rows.settle_currency(), "currency", "a statement has one currency; save a file for each", "currency")
    rows.read_net("balance", unmarked=-1)
    net = pl.col("net_cents")
    stated = pl.when(pl.col("balance").is_not_null()).then("balance_cents").when("states_balance").then(-net)
    rows.derive(amount_cents=pl.when("states_balance").then(0).otherwise(-net), stated=stated)
    rows.keep(~(pl.col("states_balance") & (undated() | all_empty(*amounts, "balance"))))
    rows.read_dates("date")
    mostly_in = 2 * (rows.frame["amount_cents"] > 0).sum() > rows.frame.height
    if mostly_in and not rows.has("credit") and not rows.frame["stated"].count():
        rows.reading.notes.append("Most amounts are read as money in. If they are a card's charges, flip each sign.")

    in_title = _ACCOUNT_NUMBER.search(" ; ".join(cell for cells in rows.title for cell in cells))
    rows.derive(bank_account=pl.col("bank_account").forward_fill().backward_fill())
    for number, entries in enumerate(rows.frame.partition_by("bank_account")):
        account = entries["bank_account"][0] or (in_title and in_title[0])
        rows.reading.name("detail", account)
        entries, opening, closing = _in_order(entries)
        first, last = entries.select(first=pl.min("date"), last=pl.max("date")).row(0)
        if first and (period := rows.period) and period[0] <= first and last <= period[1]:
            first, last = period
        rows.reading.extend("statement_lines", entries.filter(~pl.col("states_balance")).with_columns(statement=number))
        rows.reading.add(
            "statements",
            statement=number,
            bank_account=account,
            currency=rows.reading.stated_currency,
            first_day=first,
            last_day=last,
            opening_cents=opening,
            closing_cents=closing,
            line=rows.layout.header[0],
        )
    return rows.reading.export(rows.layout.preset.format)


def _in_order(entries: pl.DataFrame) -> tuple[pl.DataFrame, int | None, int | None]:
    """The entries, oldest first, with the opening and closing balances that their running balance gives."""

    def openings(ordered: pl.DataFrame) -> pl.Series:
        return (ordered["stated"] - ordered["amount_cents"].cum_sum()).drop_nulls()

    def disorder(ordered: pl.DataFrame) -> tuple[int, int]:
        return openings(ordered).n_unique(), ordered.select((pl.col("date") < pl.col("date").shift(1)).sum()).item()

    entries = min([entries, entries.reverse()], key=disorder)
    if (implied := openings(entries)).is_empty():
        return entries, None, None
    return entries, implied[0], implied[-1] + entries["amount_cents"].sum()
