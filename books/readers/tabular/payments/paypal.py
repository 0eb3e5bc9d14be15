"""PayPal's activity download and its statements, in English or German."""

import polars as pl

from books.export import Export
from books.readers.tabular.payments.entries import read_one_currency, statement
from books.readers.tabular.rows import Rows, all_empty

# A payment that is refunded or reversed did move the balance. What undoes it has a row of its own.
_MOVED = "completed|cleared|(partially )?refunded|reversed|abgeschlossen|(teilweise )?zurückgezahlt"
_NOT_MOVED = "denied|cancell?ed|voided|expired|failed|unclaimed|uncleared|abgelehnt|storniert|abgelaufen"
_PENDING = "pending|ausstehend"
_MEMO_TYPES = ".*authori[sz]ation|order|.* item|invoice (sent|received)|request (sent|received)|.*autorisierung"

_NET, _BALANCE = pl.col("net_cents"), pl.when(~all_empty("balance")).then("balance_cents")
_CHANGE = _BALANCE - _BALANCE.forward_fill().shift(1)


def read(rows: Rows) -> Export:
    read_one_currency(rows)
    rows.frame = min(rows.frame, rows.frame.reverse(), key=_disorder)
    rows.derive(booked=_is_booked())
    cause = "it is not clear whether this row moved the balance; download the report with Balance and Balance Impact"
    rows.report(all_empty("booked"), "status", cause, "status")
    if left := rows.frame.filter(~pl.col("booked")).height:
        rows.reading.notes.append(f"Rows that did not move the balance are left out: {left:,}.")
    rows.keep(pl.col("booked"), "not booked")
    openings = rows.frame.select(_BALANCE - _NET.cum_sum()).to_series().drop_nulls()
    if openings.is_empty() or rows.reading.problems:
        return statement(rows, pl.col("fee_cents"))
    return statement(rows, pl.col("fee_cents"), openings[0], openings[-1] + int(rows.frame["net_cents"].sum()))


def _disorder(frame: pl.DataFrame) -> tuple[int, int]:
    breaks, back = (_CHANGE != _NET).sum(), (pl.col("date") < pl.col("date").shift(1)).sum()
    return frame.select(breaks=breaks, back=back).row(0)


def _is_booked() -> pl.Expr:
    """The balance decides where it can, since a pending withdrawal has left it already. Null if nothing does."""

    def says(field: str, words: str) -> pl.Expr:
        return pl.col(field).str.contains(f"(?i)^({words})$")

    by_words = (
        pl.when(~all_empty("impact"))
        .then(~says("impact", "memo"))
        .when(says("type", _MEMO_TYPES) | says("status", _NOT_MOVED) | (says("status", _PENDING) & (_NET >= 0)))
        .then(False)
        .when(all_empty("status") | says("status", _MOVED))
        .then(True)
    )
    moved = (_CHANGE == _NET) & (_NET != 0)
    # The first balance has none before it. It stands whether or not its row is taken.
    return pl.coalesce(pl.when(moved).then(True), by_words, pl.when(~all_empty("balance")).then(_CHANGE.ne_missing(0)))
