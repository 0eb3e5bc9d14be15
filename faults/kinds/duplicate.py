"""A voucher entered twice. The bank and the documents know of it once."""

from random import Random

from faults.injection import Injection, Kind, restoring
from faults.month import Month, Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return bool(month.sources(voucher))


def inject(voucher: Voucher, month: Month, random: Random) -> Injection:
    shown = (voucher, voucher)
    return Injection(shown, restoring(voucher, shown), month.sources(voucher))


KIND = Kind("duplicate", "Reverse a voucher that was entered twice", applies, inject)
