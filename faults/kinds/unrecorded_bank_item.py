"""A bank charge or interest that was never entered. The statement is its only evidence."""

from random import Random

from faults.injection import BANK, Injection, Kind
from faults.month import Month
from faults.scene import Scene
from faults.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return bool(month.needs[voucher.key].bank_item)


def inject(voucher: Voucher, scene: Scene, random: Random) -> Injection:
    return Injection(voucher, ())


KIND = Kind(
    "unrecorded_bank_item",
    "Book a bank charge or interest from the statement",
    "a voucher between cash and an account for bank charges or interest",
    applies,
    inject,
    (BANK,),
)
