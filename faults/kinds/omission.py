"""A voucher never entered. Its bank line or document is left unmatched, and a coding rule gives the other account."""

from random import Random

from faults.injection import Injection, Kind, restoring
from faults.month import Month, Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return voucher.is_simple and bool(month.sources(voucher)) and month.sole_rule(voucher) is not None


def inject(voucher: Voucher, month: Month, random: Random) -> Injection:
    return Injection((), restoring(voucher, ()), month.sources(voucher))


KIND = Kind("omission", "Book a voucher that was left out", applies, inject)
