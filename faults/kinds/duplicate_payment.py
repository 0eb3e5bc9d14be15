"""A payment recorded twice. The money left the bank once."""

from random import Random

from faults.injection import BANK, DUPLICATES, LONGEST_COPY, Injection, Kind, keyed_again
from faults.month import Month
from faults.scene import Scene
from faults.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return sum(month.needs[voucher.key].cash.values()) < 0 and len(voucher.lines) <= LONGEST_COPY


def inject(voucher: Voucher, scene: Scene, random: Random) -> Injection:
    return Injection(voucher, (keyed_again(voucher, scene, random), voucher))


KIND = Kind(
    "duplicate_payment",
    "Reverse a payment that was recorded twice",
    "a short voucher that pays money out",
    applies,
    inject,
    (BANK, DUPLICATES),
)
