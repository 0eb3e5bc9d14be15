"""A transaction's postings, each at what it weighs in the currency of the books."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from books.money import DECIMALS, minor_units
from books.readers.beancount.syntax import Line

ACCOUNT = r"[^\W\d_a-z][\w-]*(?::[\w-]+)+"
# Commas only ever group thousands. 1,50 is refused, where Beancount would take it for 150.
NUMBER = r"[-+]? *(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15})(?:\.[0-9]{0,12})?"
COMMODITY = r"[A-Z][A-Z0-9'._-]*"

_POSTING = re.compile(
    rf"(?:[*!&#?%A-Z]\s+)?(?P<account>{ACCOUNT})(?:\s+(?P<units>{NUMBER})\s*(?P<commodity>{COMMODITY})"
    r"(?:\s*(?P<braces>\{\{?)(?P<lot>[^{}]*)\}\}?)?"
    rf"(?:\s*(?P<at>@@?)\s*(?P<price>{NUMBER})\s*(?P<currency>{COMMODITY}))?)?"
)
_COST = re.compile(rf"(?:^|,\s)\s*({NUMBER})\s*({COMMODITY})\s*(?:,|$)")


@dataclass(frozen=True)
class Posting:
    line: Line
    account: str
    units: Decimal | None = None  # None where the amount is left out.
    commodity: str | None = None
    weight: Decimal | None = None  # What counts towards the transaction's balance: the units, or their cost or price.
    currency: str | None = None  # Of the weight.


def number(text: str) -> Decimal:
    return Decimal(re.sub("[, ]", "", text))


def cents(amount: Decimal, currency: str) -> int:
    return minor_units(format(amount, "f"), currency)


def posting_on(line: Line) -> Posting:
    """The error's text is a cause."""
    if not (written := _POSTING.fullmatch(line.text)):
        raise ValueError("not a posting with a plain amount; arithmetic in an amount is not supported")
    if not written["units"]:
        return Posting(line, written["account"])
    units = number(written["units"])
    rate, currency, is_total = Decimal(1), written["commodity"], False
    if written["braces"]:
        if not (cost := _COST.search(written["lot"])):
            raise ValueError("a lot is supported only with its cost written out")
        rate, currency, is_total = number(cost[1]), cost[2], written["braces"] == "{{"
    elif written["at"]:
        rate, currency, is_total = number(written["price"]), written["currency"], written["at"] == "@@"
    weight = rate.copy_sign(units) if is_total else rate * units
    return Posting(line, written["account"], units, written["commodity"], weight, currency)


def completed(postings: list[Posting], currency: str) -> list[Posting]:
    """With the amount that is left out. A price seldom comes out in whole cents; then the other amounts say it."""
    if any(each.currency not in (None, currency) for each in postings):
        raise ValueError(f"a second currency or commodity needs a price or a cost in {currency}")
    cent = Decimal(1).scaleb(-DECIMALS[currency])
    rest = -sum((each.weight or Decimal(0) for each in postings), Decimal(0))
    elided = [each for each in postings if each.weight is None]
    priced = [each for each in postings if each.commodity != currency]
    inexact = [each for each in priced if each.weight and each.weight / cent != int(each.weight / cent)]
    if len(elided) > 1:
        raise ValueError("only one posting of a transaction may leave out its amount")
    if elided:
        filled = replace(elided[0], units=rest, commodity=currency, weight=rest, currency=currency)
        return [filled if each is elided[0] else each for each in postings]
    if len(inexact) == 1 and abs(rest) < cent:
        return [replace(each, weight=(each.weight or 0) + rest) if each is inexact[0] else each for each in postings]
    return postings
