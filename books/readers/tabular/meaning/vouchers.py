"""What a journal's rows mean: carried balances, contra accounts, and amounts that are given with a rate."""

import re
from fractions import Fraction
from math import floor

import polars as pl

from books.readers.tabular.rows import Rows, all_empty, undated

_CARRIED = r"(?i)^'?(opening|closing|beginning|ending|balance (brought|carried) forward)( balance)?( \(.*\))?'?:?$"
_SEVERAL = r"(?i)^\W*(split|multiple|various|diverse?s?|div)\W*$"
_RATE = re.compile(r"(?:([0-9]{1,9}) \+ )?([0-9]{1,18}(?:[.,][0-9]{1,12})?)(?:/([1-9][0-9]{0,18}))?")
_NET = pl.col("net_cents")


def states_balance(rows: Rows, is_layout: pl.Expr) -> pl.Expr:
    """Rows called opening or closing that move nothing, or that differ by just what the rows between them move."""
    label = pl.coalesce("account", "memo", "heading", "party")
    if not rows.frame.filter(undated()).select(label.str.contains(_CARRIED).any()).item():
        return pl.lit(False)
    worded = (undated() & all_empty("voucher") & label.str.contains(_CARRIED)).fill_null(False)
    at_start = pl.when(worded).then(_NET - pl.when(~worded & ~is_layout).then(_NET).otherwise(0).cum_sum())
    before, after = at_start.shift(1).forward_fill(), at_start.shift(-1).backward_fill()
    return worded & ((_NET == 0) | (at_start == before) | (at_start == after)).fill_null(False)


def lists_both_sides(rows: Rows) -> bool:
    """Some journals name the contra account beside each posting, and give it a row of its own as well."""
    contra = pl.col("contra")
    is_listed = contra.is_in(pl.col("account").implode()) | contra.is_in(pl.col("account_name").implode())
    groups = rows.frame.group_by(pl.col("voucher", "date").forward_fill()).agg(
        balances=(_NET.sum() == 0) & (pl.n_unique("account") > 1),
        mirrors=(is_listed | contra.is_null() | contra.str.contains(_SEVERAL)).any(),
    )
    if 2 * groups["balances"].sum() <= groups.height or rows.layout.preset.columns.get("contra"):
        return False
    if 2 * groups.filter("balances")["mirrors"].sum() > groups["balances"].sum():
        return True
    if rows.has("voucher") or groups.height > 2:  # So much does not cancel by chance.
        cause = (
            "the rows balance, but their contra accounts have no rows of their own. If each row is a whole voucher, "
            f"give --column contra=HEADER, and else --ignore-column {rows.layout.fields['contra'] + 1}"
        )
        rows.reading.ask(rows.layout.header[0], "contra", cause)
        return True
    return False


def convert(rows: Rows, test: pl.Expr, is_inverse: bool = False) -> None:
    """Multiplies these rows' amounts by their `rate`, or divides them, to the nearest cent as their program does."""
    rated = rows.frame.with_row_index().filter(test & _NET.is_not_null())
    if rated.is_empty():
        return
    converted = []
    for line, cents, text in rated.select("line", "net_cents", "rate").rows():
        rate = _rate(text)
        size = floor(abs(cents) * (1 / rate if is_inverse else rate) + Fraction(1, 2)) if rate else None
        if size is None or size >= 10**15:
            rows.reading.report(line, "rate", "not a rate of exchange", text)
            size = 0
        converted.append(-size if cents < 0 else size)
    rows.derive(net_cents=rows.frame["net_cents"].clone().scatter(rated["index"], converted))
    rows.reading.notes.append("Foreign amounts that come with only a rate are converted at it, to the nearest cent.")


def apply_rates(rows: Rows) -> None:
    """A rate is printed to four decimals. Where a voucher has one such line, its other lines say what was booked."""
    rows.derive(rated=~pl.col("rate").fill_null("1").str.contains(r"^1([.,]0*)?$") & (_NET != 0), units=_NET)
    convert(rows, pl.col("rated"))
    rest = _NET.sum().over("voucher")
    is_implied = (
        pl.col("rated") & (pl.sum("rated").over("voucher") == 1) & (rest.abs() <= pl.col("units").abs() // 20_000 + 1)
    )
    rows.derive(net_cents=pl.when(is_implied).then(_NET - rest).otherwise(_NET))


def _rate(text: str) -> Fraction | None:
    """A decimal, or a fraction such as "1 + 1/10"."""
    if not (parts := _RATE.fullmatch(text)):
        return None
    return int(parts[1] or 0) + Fraction(parts[2].replace(",", ".")) / int(parts[3] or 1)
