"""Foreign amounts in a journal, written with their cost: `100 EUR @ $1.10` or `100 EUR @@ $110`."""

import re
from decimal import Decimal

import polars as pl

from books.money import DECIMALS, DEFAULT_CURRENCY, DecimalMark, currencies_of, decimal_mark_of, read_amounts
from books.problems import Problem, problems_in

_NUMBER = re.compile(r"[0-9]*[.,]?[0-9][0-9.,]*")
_UNCLEAR = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}[.,][0-9]{3}(?![0-9.,])")


def with_costs(
    rows: pl.DataFrame, mark: DecimalMark | None, problems: list[Problem], asks: bool = True
) -> pl.DataFrame:
    """The rows with their foreign columns, and each cost as a signed total."""
    rows = rows.with_row_index("at")
    priced = rows.drop_nulls("foreign").with_columns(sign=pl.col("foreign").str.replace_all(r"[-+0-9., ]", ""))
    columns = {"at": pl.UInt32, "foreign_amount_cents": pl.Int64, "foreign_currency": pl.String, "cost": pl.String}
    costs = []
    # The other amounts may show what 1,250 is.
    shown = mark or (
        decimal_mark_of(pl.concat([rows["amount"], rows["foreign"]]).drop_nulls()) if priced.height else None
    )
    for (sign,), group in priced.partition_by("sign", as_dict=True).items():
        amounts = read_amounts(group["foreign"], next(iter(currencies_of(sign)), None), mark)
        problems += problems_in(group.with_columns(cause=amounts.causes), "amount", pl.col("cause"), "foreign")
        for (at, price, is_unit_cost), cents in zip(
            group["at", "amount", "is_unit_cost"].rows(), amounts.cents, strict=True
        ):
            units = Decimal(cents or 0).scaleb(-DECIMALS[amounts.currency or DEFAULT_CURRENCY])
            factor = units if is_unit_cost else Decimal(1).copy_sign(units)
            if (is_unclear := _UNCLEAR.search(price)) and asks and not shown:
                cause = "the three digits after the cost's mark may be thousands, or decimals; give --decimal-mark"
                problems += problems_in(group.filter(at=at), "amount", cause, "amount")
            costs.append((at, cents, amounts.currency, _times(price, factor, shown if is_unclear else mark)))
    rows = rows.join(pl.DataFrame(costs, columns, orient="row"), on="at", how="left", maintain_order="left")
    rows = rows.with_columns(amount=pl.coalesce("cost", "amount"))
    # A unit cost seldom comes out in whole cents. Where all the other amounts are written, they say what was booked.
    inexact = pl.col("cost").str.contains("[.,][0-9]{3}") & pl.col("is_unit_cost")
    is_implied = inexact & ((inexact.sum() == 1) & pl.col("amount").is_not_null().all()).over("voucher")
    unread = (pl.col("foreign").is_not_null() & pl.col("foreign_amount_cents").is_null()).any().over("voucher")
    return rows.with_columns(
        amount=pl.when(~is_implied.fill_null(False)).then("amount"),
        cost=pl.when(is_implied).then("cost"),
        refused=pl.col("refused") | unread,
    )


def inexact_costs(rows: pl.DataFrame, currency: str | None) -> list[Problem]:
    """What the other amounts imply must be the cost, to within a cent."""
    implied, far = rows.drop_nulls(["cost", "amount_cents"]), []
    for cost, cents in implied["cost", "amount_cents"].rows():
        exact = Decimal(re.sub("[^-0-9.]", "", cost.replace(",", ".")))
        far.append(abs(exact.scaleb(DECIMALS[currency or DEFAULT_CURRENCY]) - cents) >= 1)
    return problems_in(
        implied.filter(pl.Series(far, dtype=pl.Boolean)), "amount", "the voucher does not balance at this cost", "cost"
    )


def _times(price: str, factor: Decimal, mark: DecimalMark | None) -> str:
    """The price's text, with its number multiplied. One that cannot be read stays, and is reported as an amount."""
    if not (number := _NUMBER.search(price)) or "-" in price or len(number[0]) > 20:
        return f"{price}?"
    own = mark or ("," if re.search(r",([0-9]{1,2}|[0-9]{4,})$|^0*,", number[0]) else ".")
    digits = number[0].replace("." if own == "," else ",", "").replace(",", ".")
    group = re.escape("." if own == "," else ",")
    if digits.count(".") > 1 or re.search(f"^0*{group}|{group}(?![0-9]{{3}}(?![0-9])|[0-9]{{2}}{group})", number[0]):
        return f"{price}?"
    product = Decimal(digits) * factor
    whole, _, fraction = format(product.normalize(), "f").partition(".")
    return price.replace(number[0], f"{whole}{own}{fraction.ljust(2, '0')}", 1)
