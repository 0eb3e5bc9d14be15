"""Balances that the exports state, against those that the books carry."""

import polars as pl

from books.contracts.judging import AT_LEAST, EQUAL, Contract
from books.contracts.summary import Summary, with_balance

BOOKED_WITHIN = pl.duration(days=31)  # Before the first statement, of an item that clears in it.
IMMATERIAL = 0.01  # Of the month's entries at the bank, for such things as charges that were never booked.

_CENTS = pl.col("amount_cents")


def _balances(summary: Summary) -> pl.DataFrame:
    """Of assets and liabilities. Equity is left out, since a year's result moves into it without a voucher."""
    carried, stated = summary.figures("carried"), summary.figures("closing", "assertion")
    if stated.is_empty():
        return carried
    is_held = pl.col("account").is_in(summary.accounts_of("asset", "liability"))
    # An account that only tieout posts to, such as suspense, is in no export's list.
    posted = summary.daily.filter(is_held, pl.col("export").is_not_null()).select(pl.col("account").unique())
    place = ["kind", "export", "month", "last_day"]
    unlisted = stated.filter(kind="closing").select(place).unique().join(posted, how="cross")
    rows = (
        pl.concat([stated.filter(is_held), unlisted], how="diagonal").group_by(*place, "account").agg(pl.sum("stated"))
    )
    label = pl.when(kind="closing").then(pl.lit("closing balance")).otherwise(pl.lit("assertion"))
    compared = with_balance(rows, summary.daily, counted="amount_cents").with_columns(label=label)
    return pl.concat([carried, compared], how="diagonal")


def _bank_balances(summary: Summary) -> pl.DataFrame:
    """The bank's balance lies between those that the books give with and without each item in transit."""
    rows = summary.figures("bank")
    if rows.is_empty():
        return rows
    if summary.last_month_is_open:  # The bank may be ahead of the bookkeeper.
        rows = rows.filter(pl.col("month") != summary.months[-1])
    lines = summary.books.statement_lines
    rows = with_balance(rows, summary.daily, counted="amount_cents")
    in_transit = _in_transit(summary)
    rows = with_balance(rows, in_transit, below="below", above="above")
    rows = rows.join(_unbooked_openings(summary, rows, in_transit), on="account", how="left")
    turnover = lines.group_by("account", month=pl.col("date").dt.strftime("%Y-%m")).agg(turnover=_CENTS.abs().sum())
    gap = pl.col("stated") - pl.col("counted")

    def beyond(least: pl.Expr, most: pl.Expr) -> pl.Expr:
        return pl.max_horizontal(gap - most - pl.col("above"), pl.col("below") + least - gap, 0)

    opened = beyond(pl.col("least").fill_null(0), pl.col("most").fill_null(0))
    return rows.join(turnover, on=["account", "month"], how="left").with_columns(
        unexplained=pl.min_horizontal(beyond(pl.lit(0), pl.lit(0)), opened),
        allowed=(pl.col("turnover").fill_null(0) * IMMATERIAL).cast(pl.Int64),
    )


def _unbooked_openings(summary: Summary, rows: pl.DataFrame, in_transit: pl.DataFrame) -> pl.DataFrame:
    """The `least` and `most` that an account held at the start, where the books do not say and its statements do."""
    opened = summary.daily.filter(voucher_kind="opening")
    first = rows.join(opened, on="account", how="anti").sort("last_day").unique("account", keep="first")
    lines = summary.books.statement_lines
    first = with_balance(first.select("account", "last_day", "stated"), lines, since="amount_cents")
    starts = summary.books.statements.group_by("account").agg(start=pl.min("first_day"))
    # Statements may begin before the books do.
    eve = pl.max_horizontal("start", summary.daily["date"].min()) - pl.duration(days=1)
    first = first.join(starts, on="account").with_columns(last_day=eve)
    first = with_balance(with_balance(first, lines, before="amount_cents"), summary.daily, booked="amount_cents")
    first = with_balance(first, in_transit, below="below", above="above")
    gap = pl.col("stated") - pl.col("since") + pl.col("before") - pl.col("booked")
    return first.select("account", least=gap - pl.col("above"), most=gap - pl.col("below"))


def _in_transit(summary: Summary) -> pl.DataFrame:
    """How far `below` and `above` the books each posting may put the bank, from one `date` until another undoes it.

    Postings and the bank's entries of the same amount are paired in order. A posting with no pair is outstanding, or
    else has cleared in a batch.
    """
    starts = summary.books.statements.group_by("account").agg(start=pl.min("first_day") - BOOKED_WITHIN)
    postings = summary.books.postings.filter(pl.col("voucher_kind") == "ordinary").join(starts, on="account")
    turn = pl.col("date").rank("ordinal").over("account", "amount_cents").alias("turn")
    booked = postings.filter(pl.col("date") >= pl.col("start")).select("account", "amount_cents", "date", turn)
    cleared = summary.books.statement_lines.select("account", "amount_cents", turn, cleared="date")
    items = booked.join(cleared, on=["account", "amount_cents", "turn"], how="left")
    effect = pl.when(pl.col("cleared") < pl.col("date")).then(_CENTS).otherwise(-_CENTS)
    items = items.with_columns(below=effect.clip(upper_bound=0), above=effect.clip(lower_bound=0))
    begin = items.select("account", "below", "above", date=pl.min_horizontal("date", "cleared"))
    end = items.drop_nulls("cleared").select(
        "account", -pl.col("below", "above"), date=pl.max_horizontal("date", "cleared")
    )
    return pl.concat([begin, end])


BALANCES_CONTINUE = Contract(
    name="balances_continue",
    description="Later openings, closing and trial balances, assertions and statements are what is carried forward.",
    blocking=False,
    frame=_balances,
    expectation=EQUAL,
    columns={"column_A": "stated", "column_B": "counted"},
    cause="stated balances differ from those carried forward",
    value="{account}, {label}: {stated} cents stated, {counted} carried",
)
BANK_AGREES = Contract(
    name="bank_agrees",
    description="The bank's last balance of the month is the books' balance, but for items in transit.",
    blocking=False,
    frame=_bank_balances,
    expectation=AT_LEAST,
    columns={"column_A": "allowed", "column_B": "unexplained"},
    cause="bank balances differ from the books by more than the items in transit",
    value="{account} on {last_day}: {stated} cents at the bank, {counted} in the books, {unexplained} not in transit",
)
