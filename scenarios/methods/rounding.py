"""The one rounding that the manual allows: once, at the end, to the nearest minor unit, and a half away from zero."""

from decimal import Decimal
from fractions import Fraction

Exact = int | Decimal | Fraction


def rounded(*factors: Exact) -> int:
    """The product of its factors."""
    product = Fraction(1)
    for factor in factors:
        product *= Fraction(factor)
    whole = int(abs(product) + Fraction(1, 2))
    return whole if product >= 0 else -whole


def share(percent: Exact) -> Fraction:
    return Fraction(percent) / 100
