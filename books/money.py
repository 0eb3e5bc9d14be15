"""Amounts as people write them, read into integer minor units. Nothing is rounded."""

import re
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
    "KR.": ("DKK", "NOK", "SEK", "ISK"),
    "ZŁ": ("PLN",),
}

_AMOUNT = (
    r"^(?<before>[-+( ]*)(?<prefix>[^0-9 .,()+-]*)(?<between>[-+( ]*)"
    r"(?<number>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?<after>[-) ]*)(?<suffix>[^0-9 ()-]*)(?<end>[-) ]*)$"
)
_PART_OF_A_CENT = "part of a cent: the currency has {} decimals, and amounts are never rounded"
_TOO_LARGE = f"an amount has at most {MAX_WHOLE_DIGITS} digits before the decimal mark"


@dataclass(frozen=True)
class Amounts:
    cents: pl.Series  # Null where the text is null or has a cause.
    causes: pl.Series
    currency: str | None  # None where neither the text nor the caller names one.


def currencies_of(sign: str) -> tuple[str, ...]:
    sign = sign.upper()
    return (sign,) if sign in DECIMALS else _SIGNS.get(sign, ())


def minor_units(text: str, currency: str) -> int:
    """One amount of a format that allows no thousands separators. The error's text is a cause."""
    number = re.fullmatch(r"([-+]?)(?=[.,]?[0-9])0*([0-9]*)(?:[.,]([0-9]*))?", text.strip())
    if not number:
        raise ValueError("not an amount" if text.strip() else "the amount is missing")
    sign, whole, fraction, decimals = number[1], number[2], (number[3] or "").rstrip("0"), DECIMALS[currency]
    tail = fraction[decimals:]
    is_float = len(whole + fraction) >= 15 and tail.startswith(("0000", "9999"))  # As in `read_amounts`.
    if tail and not is_float:
        raise ValueError(_PART_OF_A_CENT.format(decimals))
    if len(whole) > MAX_WHOLE_DIGITS:
        raise ValueError(_TOO_LARGE)
    size = int(f"0{whole}{fraction[:decimals].ljust(decimals, '0')}") + tail.startswith("9")
    return -size if sign == "-" else size


def read_amounts(texts: pl.Series, currency: str | None, decimal_mark: DecimalMark | None) -> Amounts:
    """Reads all the amounts of one file together, since together they settle its currency and decimal mark."""
    if (bare := _bare_numbers(texts, DECIMALS[currency or DEFAULT_CURRENCY], decimal_mark)) is not None:
        return Amounts(bare, texts.clear(len(texts)), currency)
    tidy = (
        pl.col("text")
        .str.normalize("NFKC")
        .str.replace_many(["\u2212", "\u2013", "\u2019"], ["-", "-", "'"])
        .str.strip_chars()
        .str.strip_chars_start("='")
        .str.replace(r"^(\p{Sc}?) *-$", "${1}0")  # A spreadsheet's accounting format shows zero as a dash.
        .str.replace(r"([0-9][.,])-+", "${1}00")  # In 500,- the dash is no minus.
    )
    parts = (
        texts.drop_nulls()
        .unique(maintain_order=True)
        .to_frame("text")
        .select("text", tidy.str.extract_groups(_AMOUNT).struct.unnest())
        .with_columns(
            sign=pl.col("prefix") + pl.col("suffix"),
            marks=pl.concat_str("before", "between", "after", "end").str.replace_all(" ", "", literal=True),
            point=_fits("."),
            comma=_fits(","),
        )
    )
    signs = [sign for sign in parts["sign"].drop_nulls().unique(maintain_order=True) if sign]
    currency = currency or _currency(signs)
    decimals = DECIMALS[currency or DEFAULT_CURRENCY]
    mark = decimal_mark or _decimal_mark(parts, signs, decimals)

    digits = pl.col("number").str.replace_all(f"[^0-9{mark or '.'}]", "").str.split_exact(mark or ".", 1)
    parts = parts.with_columns(
        whole=digits.struct[0].str.strip_chars_start("0"),
        fraction=digits.struct[1].fill_null("").str.strip_chars_end("0"),
    )
    whole, fraction = pl.col("whole"), pl.col("fraction")
    # A binary float prints 0.3 as 0.30000000000000004. That tail is the storage's, and no part of the amount.
    tail = fraction.str.slice(decimals)
    is_float = (whole.str.len_chars() + fraction.str.len_chars() >= 15) & tail.str.contains("^(0000|9999)")
    cause = (
        pl.when(pl.col("text").str.contains(r"^=.*[A-Za-z(+*/]"))
        .then(pl.lit("not an amount but a formula with no saved value; open the file in a spreadsheet and save it"))
        .when(pl.col("text").str.starts_with("#"))
        .then(pl.lit("not an amount but a spreadsheet's error; mend the cell, and save the file again"))
        .when(pl.col("text").str.contains(r"^-?[0-9.,]+[eE][-+]?[0-9]+$"))
        .then(pl.lit("not an amount: this form may have lost digits; save the column as numbers with decimals"))
        .when(
            pl.col("number").is_null()
            | ~pl.col("marks").is_in(["", "+", "-", "()"])
            | ~(pl.col("point") | pl.col("comma"))
        )
        .then(pl.lit("not an amount"))
        .when(pl.col("sign").is_in([sign for sign in signs if not currencies_of(sign)]))
        .then(pl.lit("not an amount in a known currency; commodities other than money are not supported"))
        .when(pl.col("sign").is_in([sign for sign in signs if currency not in currencies_of(sign)]))
        .then(pl.lit(f"a second currency is not supported; these books are in {currency}"))
        .when(pl.lit(mark is None) & pl.col("number").str.contains("[.,]"))
        .then(pl.lit("the three digits after the mark may be thousands, or part of a cent; give --decimal-mark"))
        .when(~pl.col("comma" if mark == "," else "point"))
        .then(pl.lit(f"the decimal mark is '{mark}' in this file, but not in this amount"))
        .when((fraction.str.len_chars() > decimals) & ~is_float)
        .then(pl.lit(_PART_OF_A_CENT.format(decimals)))
        .when(whole.str.len_chars() > MAX_WHOLE_DIGITS)
        .then(pl.lit(_TOO_LARGE))
    )
    size = ("0" + whole + fraction.str.pad_end(decimals, "0").str.head(decimals)).cast(pl.Int64, strict=False)
    size += tail.str.starts_with("9").cast(pl.Int64)
    cents = pl.when(pl.col("marks").is_in(["-", "()"])).then(-size).otherwise(size)
    read = parts.select("text", cause=cause, cents=pl.when(cause.is_null()).then(cents))
    rows = texts.to_frame("text").join(read, on="text", how="left", maintain_order="left")
    return Amounts(rows["cents"], rows["cause"], currency)


def decimal_mark_of(texts: pl.Series) -> DecimalMark | None:
    """The mark that these amounts show, in whatever currencies they are."""
    parts = texts.unique().to_frame("text").select(number=pl.col("text").str.extract(r"([.,]?[0-9][0-9.,]*)"))
    parts = parts.drop_nulls().with_columns(point=_fits("."), comma=_fits(","))
    return _decimal_mark(parts, texts.str.extract(r"(\p{Sc})").drop_nulls().unique().to_list(), 2)


def _bare_numbers(texts: pl.Series, decimals: int, decimal_mark: DecimalMark | None) -> pl.Series | None:
    """Large files are written by programs, with nothing but digits and a decimal mark. Those are read directly."""
    for mark in [decimal_mark] if decimal_mark else ".,":
        if decimals == 2 and texts.str.contains(f"^-?[0-9]{{1,{MAX_WHOLE_DIGITS}}}([{mark}][0-9]{{1,2}})?$").all():
            exact = texts.str.replace(",", ".", literal=True).cast(pl.Decimal(MAX_WHOLE_DIGITS + 2, 2))
            return exact.to_physical().cast(pl.Int64)
    return None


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


def _decimal_mark(parts: pl.DataFrame, signs: list[str], decimals: int) -> DecimalMark | None:
    point, comma = pl.col("point"), pl.col("comma")
    points, commas = parts.select(points=(point & ~comma).sum(), commas=(comma & ~point).sum()).row(0)
    if points or commas:
        return "." if points >= commas else ","
    # 1,234 yen can only be thousands, and 1.234 dinars are written to the fils.
    has_point = parts["number"].str.contains(".", literal=True).any()
    return "." if decimals == (3 if has_point else 0) or {"$", "£", "¥", "₹"} & set(signs) else None
