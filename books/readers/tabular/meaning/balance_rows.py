"""A bank table's rows that are worded as a balance. The words only raise the question, and arithmetic answers it."""

from itertools import permutations

import polars as pl

from books.readers.tabular.meaning.signs import ties
from books.readers.tabular.meaning.words import text_pattern
from books.readers.tabular.rows import Rows, undated

_LABEL = pl.coalesce("description", "party", "date", "heading")
_AS_OF = r"\W*((?i:as of|as at|on|at|am|vom|per)\W*)?[\W\d]*(\p{L}{3,9}\.? [\W\d]*[0-9]{4})?\W*([A-Z]{3})?\W*$"
_CENTS = pl.col("amount_cents")
_UNPROVEN = (
    "this row is worded as a balance, but no other figure shows that it is one; "
    "give --worded-balance balance or --worded-balance entry"
)


def is_worded() -> pl.Expr:
    return _LABEL.str.contains(rf"^{text_pattern('balance')}\b").fill_null(False)


def mark_balances(rows: Rows) -> None:
    """For rows with `worded`. Adds `states_balance`, and the `stated` balance of each row. Such a row moves nothing."""
    balance = pl.when(pl.col("balance").is_not_null()).then("balance_cents")
    worded, has_balance = pl.col("worded"), balance.is_not_null()
    if not rows.frame["worded"].any():
        rows.derive(states_balance=worded, stated=balance)
        return
    shown = worded & ((_CENTS == 0) | (_CENTS.abs() == balance.abs())).fill_null(False)
    only_words = _LABEL.str.contains(f"^{text_pattern('balance')}{_AS_OF}").fill_null(False)

    def marked(test: pl.Expr) -> pl.DataFrame:
        states = shown | (test & ~has_balance)
        stated = pl.coalesce(balance, pl.when(states & ~_has_no_amount()).then(_CENTS))
        return rows.frame.with_columns(
            states_balance=states, stated=stated, amount_cents=pl.when(states).then(0).otherwise(_CENTS)
        )

    by_any_words = marked(worded)
    if not by_any_words["states_balance"].any() or ties(by_any_words.filter(~undated())):
        rows.frame = by_any_words
        return
    answer = rows.reading.options.answers.worded
    rows.frame = marked((only_words & (answer != "entry")) | (worded & undated()))
    dated = rows.frame.filter(~undated())
    if answer != "balance" and dated["stated"].count() == 1:
        for line, label in (
            dated.filter("states_balance", ~has_balance, pl.col("stated") != 0).select("line", _LABEL).rows()
        ):
            rows.reading.ask(line, None, _UNPROVEN, label)


def undated_balances(
    rows: Rows, stated: pl.DataFrame, entries: pl.DataFrame, opening: int | None, closing: int | None
) -> tuple[int | None, int | None]:
    """The statement's balances, given the rows that state one and have no date to put them in order."""
    figures, moved = stated["stated"].to_list(), entries["amount_cents"].sum()
    if opening is None:
        opening, closing = next(((a, b) for a, b in permutations(figures[:20], 2) if a + moved == b), (None, None))
    if opening is None and len(figures) == 1:
        if rows.reading.options.answers.worded != "balance" and stated["balance"].is_null().all():
            cause = "no other figure shows that this row is a balance; give it a date, or --worded-balance balance"
            rows.reading.ask(stated["line"][0], None, cause, stated.select(_LABEL).item())
        return None, None
    known = [] if opening is None else [opening, *(opening + entries["amount_cents"].cum_sum())]
    for line, label in stated.filter(~pl.col("stated").is_in(known)).select("line", _LABEL).rows():
        rows.reading.ask(line, None, "this balance is not one that the entries lead to; is the file complete?", label)
    return opening, closing


def _has_no_amount() -> pl.Expr:
    return pl.all_horizontal(pl.col("amount", "debit", "credit").is_null())
