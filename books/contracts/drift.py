"""A month's volume and accounts, against those of the months before it."""

from statistics import median

import polars as pl

from books.contracts.judging import AT_LEAST, Contract
from books.contracts.summary import Summary

MIN_HISTORY = 3  # months
HISTORY = 12  # months
MIN_LINES = 40  # Below this, a few vouchers more or fewer change every ratio.
FACTOR = 4
MAX_NEW_LINES = 0.4  # New numbers for income and expenses alone put half the lines on new accounts.
MAX_NEW_AMOUNTS = 0.75  # Higher, since one large voucher, such as a first loan, can outweigh a month.

_ORDINARY = pl.col("voucher_kind") == "ordinary"


def _judged(summary: Summary) -> list[str]:
    """An open month is not all there yet."""
    return summary.months[: -1 if summary.last_month_is_open else None]


def _volumes(summary: Summary) -> pl.DataFrame:
    """A fall is measured from the median, and a rise from the busiest month, so that a season is news only once.

    A month with no vouchers is not in the books, so it is reported in the next one that is.
    """
    lines = dict(summary.daily.filter(_ORDINARY).group_by("month").agg(pl.sum("lines")).rows())
    rows, earlier, previous = [], list[int](), ""
    for month in _judged(summary):
        count = lines.get(month, 0)
        if len(earlier) >= MIN_HISTORY:
            usual, most = median(earlier[-HISTORY:]), max(earlier[-HISTORY:])
            if usual >= MIN_LINES or count > FACTOR * MIN_LINES:
                ratio = most / count if count > most else count / usual  # Small for a rise too.
                rows.append((month, "this month", count, usual, ratio))
            if usual >= MIN_LINES and _month_number(month) - _month_number(previous) > 1:
                rows.append((month, "the month before", 0, usual, 0.0))
        earlier += [count] if count else []
        previous = month
    schema = {"month": pl.String, "when": pl.String, "lines": pl.Int64, "usual": pl.Float64, "ratio": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def _month_number(month: str) -> int:
    return int(month[:4]) * 12 + int(month[5:])


def _new_accounts(summary: Summary) -> pl.DataFrame:
    month, lines, moved = pl.col("month"), pl.col("lines"), pl.col("debit_cents") + pl.col("credit_cents")
    new = pl.col("new")
    daily = summary.daily.lazy().with_columns(new=month == month.min().over("account")).filter(_ORDINARY)
    months = daily.group_by("month").agg(
        lines.sum(),
        of_lines=lines.filter(new).sum() / lines.sum(),
        of_amounts=(moved.filter(new).sum() / moved.sum()).fill_nan(0),
        accounts=pl.col("account").filter(new).unique().sort().head(10).str.join(", "),
    )
    has_history = (pl.int_range(pl.len()) >= MIN_HISTORY) & (lines.cum_sum() - lines >= MIN_HISTORY * MIN_LINES)
    judged = months.sort("month").filter(has_history & (lines >= MIN_LINES) & month.is_in(_judged(summary)))
    of_limit = pl.max_horizontal(pl.col("of_lines") / MAX_NEW_LINES, pl.col("of_amounts") / MAX_NEW_AMOUNTS)
    return judged.with_columns(of_limit=of_limit).collect()


VOLUME_DRIFT = Contract(
    name="volume_drift",
    description=f"A month has at least 1/{FACTOR} of the median lines of the {HISTORY} before it, "
    f"and at most {FACTOR} times those of the busiest.",
    blocking=False,
    frame=_volumes,
    expectation=AT_LEAST,
    columns={"column_A": "ratio", "column_B": 1 / FACTOR},
    cause="months have far more or fewer lines than those before them",
    value="{lines} lines in {when}, against a median of {usual:.0f}",
)
ACCOUNT_DRIFT = Contract(
    name="account_drift",
    description=f"At most {MAX_NEW_LINES:.0%} of a month's lines and {MAX_NEW_AMOUNTS:.0%} of its amounts "
    "are on accounts that no earlier month has.",
    blocking=False,
    frame=_new_accounts,
    expectation=AT_LEAST,
    columns={"column_A": 1, "column_B": "of_limit"},
    cause="months are largely on accounts that no earlier month has",
    value="{of_lines:.0%} of lines and {of_amounts:.0%} of amounts are on new accounts, such as {accounts}",
)
