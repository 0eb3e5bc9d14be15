"""Amounts and counts, as the commands print them."""

from decimal import Decimal

from books.money import DECIMALS, DEFAULT_CURRENCY


def money(cents: int, currency: str | None) -> str:
    return f"{Decimal(cents).scaleb(-DECIMALS[currency or DEFAULT_CURRENCY]):,} {currency or ''}".strip()


def counted(count: int, plural: str) -> str:
    return f"{count:,} {plural if count != 1 else plural.replace('parties', 'party').removesuffix('s')}"


def printable(text: str) -> str:
    """A value must not reach the terminal as control characters."""
    return text if text.isprintable() else ascii(text)
