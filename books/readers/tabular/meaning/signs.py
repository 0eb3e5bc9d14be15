"""Which way a bank table's amounts move money, and whether they hold its fees. `amount_cents` is money in."""

import polars as pl

from books.readers.tabular.meaning.words import header_is, text_pattern
from books.readers.tabular.rows import Rows

_CENTS, _STATED = pl.col("amount_cents"), pl.col("stated")


def ties(entries: pl.DataFrame, cents: pl.Expr = _CENTS) -> bool:
    """Whether there are running balances to compare, and these amounts lead from each to the next."""
    if entries["stated"].count() <= entries["bank_account"].n_unique():
        return False
    amounts = pl.when("states_balance").then(0).otherwise(cents)
    openings = (_STATED - amounts.cum_sum(reverse=is_newest_first) for is_newest_first in (False, True))
    agree = pl.any_horizontal(opening.drop_nulls().n_unique() <= 1 for opening in openings)
    if entries["bank_account"].n_unique() == 1:
        return bool(entries.select(agree).item())
    return bool(entries.group_by("bank_account").agg(agree=agree)["agree"].all())


def settle_signs(rows: Rows) -> None:
    if rows.has("debit", "credit"):
        _negative_column(rows)
    elif not rows.frame["side"].count():
        _signed_column(rows)


def settle_fees(rows: Rows) -> None:
    """By the running balance, a column of net amounts, the layout, or else the user."""
    fee = pl.col("fee_cents")
    if not rows.has("fee") or not rows.frame["fee_cents"].abs().sum():
        return
    # Most fees are charges, whichever sign they are written with. The others are refunds.
    less_fee = _CENTS - fee * (-1 if rows.frame.select(fee.sign().sum()).item() < 0 else 1)
    readings = {"included": _CENTS, "extra": less_fee}
    fitting = [name for name, cents in readings.items() if ties(rows.frame, cents)]
    if len(fitting) != 1 and rows.has("settled"):
        settled = pl.col("settled_cents").abs()
        fitting = [name for name, cents in readings.items() if rows.frame.select((cents.abs() == settled).all()).item()]
    by_layout = "extra" if rows.key("amount") == "gross" else rows.layout.preset.fees
    fees = fitting[0] if len(fitting) == 1 else rows.reading.options.answers.fees or by_layout
    if fees is None:
        cause = "it is not clear whether the amounts hold these fees; give --fees included or --fees extra"
        rows.reading.ask(rows.layout.header[0], "fee", cause)
    elif fees == "extra":
        rows.reading.notes.append("Each fee is taken off its entry's amount.")
        rows.derive(amount_cents=less_fee)


def _negative_column(rows: Rows) -> None:
    """A minus throughout one column may only repeat its side, or each of those entries may be a reversal."""
    as_written = pl.col("credit_cents") - pl.col("debit_cents")
    flipped = rows.frame.filter(~pl.col("states_balance"), as_written != _CENTS)
    if flipped.is_empty() or ties(rows.frame):
        return
    answer = "reversal" if ties(rows.frame, as_written) else rows.reading.options.answers.minus
    is_usual = flipped["debit_cents"].sum() < 0 or _says(flipped, "card_payment").any()
    if answer == "reversal":
        rows.reading.notes[:] = [note for note in rows.reading.notes if "is written as negative" not in note]
        rows.derive(amount_cents=pl.when("states_balance").then(0).otherwise(as_written))
    elif answer is None and (not is_usual or _says(flipped, "reversal").all()):
        cause = "every amount in this row's column is negative; give --minus side if that only repeats the column, "
        rows.reading.ask(flipped["line"][0], None, cause + "or --minus reversal if they take entries back")


def _signed_column(rows: Rows) -> None:
    """A bank signs money out with a minus, but many card issuers print charges as positive."""
    entries = rows.frame.select("description", "party", "type", _CENTS, _STATED).filter(~rows.frame["states_balance"])
    positive, negative = entries.filter(_CENTS > 0), entries.filter(_CENTS < 0)
    title = pl.Series([" ".join(cells) for cells in rows.title], dtype=pl.String)
    is_card = any(header_is("card", key) for key in rows.layout.keys) or title.str.contains(text_pattern("card")).any()
    is_paid_off = _says(negative, "card_payment").any()
    runs_against = not ties(rows.frame) and ties(rows.frame, -_CENTS)
    if is_card or is_paid_off:
        is_open = positive.height >= max(negative.height, 1) and not _says(positive, "card_payment").any()
    elif entries["stated"].count():
        is_open = False
    else:
        is_told = _says(positive, "money_in").any() or _says(negative, "money_out").any()
        has_iban = negative.height and ("iban" in rows.layout.keys or title.str.contains("[A-Z]{2}[0-9]{2}").any())
        is_open = positive.height > negative.height and not (has_iban or (is_told and not _only_in(rows, negative)))
        is_open = is_open or (positive.height >= negative.height > 0 and _says(negative, "may_repay_card").all())
    answer = rows.reading.options.answers.positive
    if answer is None and is_open and is_card and is_paid_off and not rows.reading.options.predates_questions:
        answer = "out"
    if answer == "out":
        rows.reading.notes.append("Positive amounts are read as money out, as a card's charges are.")
        rows.derive(amount_cents=-_CENTS, stated=_STATED if runs_against else -_STATED)
    elif answer == "in" and runs_against:  # The balance is what is owed.
        rows.derive(stated=-_STATED)
    elif answer is None and (is_open or runs_against):
        cause = "it is not clear which way a positive amount moves money; give --positive out for a card's charges, "
        rows.reading.ask(rows.layout.header[0], "amount", cause + "or --positive in")


def _only_in(rows: Rows, negative: pl.DataFrame) -> bool:
    """Amounts with no sign at all, of which some are plainly payments, have their side in a place that is not read."""
    return negative.is_empty() and bool(_says(rows.frame, "money_out").any() or not _says(rows.frame, "money_in").all())


def _says(entries: pl.DataFrame, meaning: str) -> pl.Series:
    texts = pl.col("description", "party", "type").str.contains(text_pattern(meaning)).fill_null(False)
    return entries.select(pl.any_horizontal(texts)).to_series()
