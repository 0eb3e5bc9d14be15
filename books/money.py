"""Amounts as people write them, read into integer minor units. Nothing is rounded."""

from dataclasses import dataclass
from typing import Literal

import iso4217
import polars as pl

DecimalMark = Literal[".", ","]
DEFAULT_CURRENCY = "USD"
MAX_WHOLE_DIGITS = 13

# The decimal places of each ISO 4217 currency.
DECIMALS: dict[str, int] = {c.code: c.exponent for c in iso4217.Currency if c.exponent is not None}

# What a sign may stand for. The first is taken when nothing else says.
_SIGNS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP", "TWD"),
    "US$": ("USD",),
    "C$": ("CAD",),
    "A$": ("AUD",),
    "R$": ("BRL",),
    "€": ("EUR",),
    "£": ("GBP",),
    "¥": ("JPY", "CNY"),
    "₹": ("INR",),
    "₩": ("KRW",),
    "KR": ("SEK", "NOK", "DKK", "ISK"),
}

_AMOUNT = (
    r"^(?<before>[-+( ]*)(?<prefix>[^0-9 .,()+-]*)(?<between>[-+( ]*)"
    r"(?<number>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?<after>[-) ]*)(?<suffix>[^0-9 ()-]*)(?<end>[-) ]*)$"
)


@dataclass(frozen=True)
class Amounts:
    cents: pl.Series  # Null where the text is null or has a cause.
    causes: pl.Series
    currency: str | None  # None where neither the text nor the caller names one.


def currencies_of(sign: str) -> tuple[str, ...]:
    sign = sign.upper()
    return (sign,) if sign in DECIMALS else _SIGNS.get(sign, ())


def read_amounts(texts: pl.Series, currency: str | None, decimal_mark: DecimalMark | None) -> Amounts:
    """Reads all the amounts of one file together, since together they settle its currency and decimal mark."""
    tidy = (
        pl.col("text")
        .str.normalize("NFKC")
        .str.replace_many(["\u2212", "\u2013", "\u2019"], ["-", "-", "'"])
        .str.strip_chars()
        .str.replace(r"^(\p{Sc}?) *-$", "${1}0")  # A spreadsheet's accounting format shows zero as a dash.
    )
    parts = (
        texts.drop_nulls()
        .unique(maintain_order=True)
        .to_frame("text")
        .select("text", tidy.str.extract_groups(_AMOUNT).struct.unnest())
        .with_columns(
            sign=pl.col("prefix") + pl.col("suffix"),
            marks=pl.concat_str("before", "between", "after", "end").str.replace_all(" ", ""),
        )
    )
    signs = [sign for sign in parts["sign"].drop_nulls().unique(maintain_order=True) if sign]
    currency = currency or _currency(signs)
    decimals = DECIMALS[currency or DEFAULT_CURRENCY]
    mark = decimal_mark or _decimal_mark(parts, signs)

    digits = pl.col("number").str.replace_all(f"[^0-9{mark or '.'}]", "").str.split_exact(mark or ".", 1)
    whole = digits.struct[0].str.strip_chars_start("0")
    fraction = digits.struct[1].fill_null("").str.strip_chars_end("0")
    cause = (
        pl.when(pl.col("text").str.contains(r"^-?[0-9.,]+[eE][-+]?[0-9]+$"))
        .then(pl.lit("not an amount: this form may have lost digits; save the column as numbers with decimals"))
        .when(pl.col("number").is_null() | ~pl.col("marks").is_in(["", "+", "-", "()"]) | ~(_fits(".") | _fits(",")))
        .then(pl.lit("not an amount"))
        .when(pl.col("sign").is_in([sign for sign in signs if not currencies_of(sign)]))
        .then(pl.lit("not an amount in a known currency; commodities other than money are not supported"))
        .when(pl.col("sign").is_in([sign for sign in signs if currency not in currencies_of(sign)]))
        .then(pl.lit(f"a second currency is not supported; these books are in {currency}"))
        .when(pl.lit(mark is None) & pl.col("number").str.contains("[.,]"))
        .then(pl.lit("the three digits after the mark may be thousands, or part of a cent; give --decimal-mark"))
        .when(~_fits(mark or "."))
        .then(pl.lit(f"the decimal mark is '{mark}' in this file, but not in this amount"))
        .when(fraction.str.len_chars() > decimals)
        .then(pl.lit(f"part of a cent: the currency has {decimals} decimals, and amounts are never rounded"))
        .when(whole.str.len_chars() > MAX_WHOLE_DIGITS)
        .then(pl.lit(f"an amount has at most {MAX_WHOLE_DIGITS} digits before the decimal mark"))
    )
    size = ("0" + whole + fraction.str.pad_end(decimals, "0")).cast(pl.Int64, strict=False)
    cents = pl.when(pl.col("marks").is_in(["-", "()"])).then(-size).otherwise(size)
    read = parts.select("text", cause=cause, cents=pl.when(cause.is_null()).then(cents))
    rows = texts.to_frame("text").join(read, on="text", how="left", maintain_order="left")
    return Amounts(rows["cents"], rows["cause"], currency)


def _currency(signs: list[str]) -> str | None:
    """The first currency that every sign allows, or else the first one named."""
    meanings = [codes for sign in signs if (codes := currencies_of(sign))]
    if not meanings:
        return None
    return next((code for code in meanings[0] if all(code in codes for codes in meanings)), meanings[0][0])


def _fits(mark: str) -> pl.Expr:
    group = f"[{',' if mark == '.' else '.'} ']"
    whole = f"[0-9]*|[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+|[1-9][0-9]?({group}[0-9]{{2}})+{group}[0-9]{{3}}"
    return pl.col("number").str.contains(f"^({whole})([{mark}][0-9]*)?$")


def _decimal_mark(parts: pl.DataFrame, signs: list[str]) -> DecimalMark | None:
    points, commas = parts.select(points=(_fits(".") & ~_fits(",")).sum(), commas=(_fits(",") & ~_fits(".")).sum()).row(
        0
    )
    if points or commas:
        return "." if points >= commas else ","
    return "." if {"$", "£", "¥", "₹"} & set(signs) else None
