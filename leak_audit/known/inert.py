"""The shapes that carry no identity: tokens, ids, dates and amounts. Each is masked before any layer looks."""

import re

import polars as pl

# Each stands where something inert was, so that the words on its two sides do not become a name.
BARRIER, NUMBER = "\u2016", "\u00a6"
MARKS = BARRIER + NUMBER
TOKEN = re.compile(r"\b(?:OP|PARTY|REF|TEXT|TASK)_[0-9a-f]{16}\b")
_IDS = rf"{TOKEN.pattern}|\b[A-Z][0-9]{{5,6}}\b|\b[0-9a-f]{{64}}\b"  # Also a record's id, and a SHA-256.
_YEAR, _DAY = "(?:19|20|21)[0-9]{2}", "(?:0?[1-9]|[12][0-9]|3[01])"
_FIGURE = "|".join(
    [
        r"[0-9]{4}-[0-9]{2}-[0-9]{2}\.[0-9]{7}",  # A voucher's key.
        rf"{_YEAR}(?:[-/.]{_DAY}){{1,2}}|(?:{_DAY}[-/.]){{1,2}}{_YEAR}|{_DAY}[/.]{_DAY}[/.][0-9]{{2}}",
        r"[0-9]{1,3}(?:\.[0-9]{3})+,[0-9]{2}|[0-9]{1,9}[.,][0-9]{2}|[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]{1,3})?",
        r"[0-9]\.[0-9]{1,6}",  # A rate.
    ]
)
_SPACED_AMOUNT = r"\b[0-9]{1,3}(?: [0-9]{3}){1,2},[0-9]{2}\b"
_TIME = r"T[0-2][0-9]:[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,6})?(?:Z|[-+][01][0-9]:[0-9]{2})?"


def masked(text: pl.Expr) -> pl.Expr:
    """Also evens out spacing. Polars has no look-around, so each whole number is bracketed before it is judged."""
    return (
        text.str.replace_all(_IDS, BARRIER)
        .str.replace_all(r"\b\t+\b", " | ")
        .str.replace_all(r"\s{2,}|[^\S ]", " ")
        .str.strip_chars()
        .str.replace_all(rf"{_TIME}|{_SPACED_AMOUNT}", NUMBER)
        .str.replace_all(r"[0-9]+(?:[-/.,][0-9]+)*", "\x01${0}\x02")
        .str.replace_all(rf"\x01(?:{_FIGURE})(?:,(?:{_FIGURE}))*\x02|^\x01[1-9]0+\x02$", NUMBER)
        .str.replace_all(r"\x01[0-9]+\x02 cents\b", f"{NUMBER} cents")
        .str.replace_all(r"([$€£¥₹])\x01[0-9]{1,6}\x02", f"${{1}}{NUMBER}")
        .str.replace_all(r"[\x01\x02]", "")
    )


def mask_all(texts: list[str]) -> list[str]:
    return pl.select(masked(pl.lit(pl.Series(texts, dtype=pl.String)))).to_series().to_list()
