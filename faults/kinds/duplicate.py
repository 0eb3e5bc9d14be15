"""An invoice, receipt or claim keyed twice. There is one document, and one bank line at most."""

from random import Random

from faults.injection import DUPLICATES, LONGEST_COPY, Injection, Kind, keyed_again
from faults.month import Month
from faults.scene import Scene
from faults.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    needs = month.needs[voucher.key]
    return bool(needs.costs) and len(voucher.lines) <= LONGEST_COPY and sum(needs.cash.values()) >= 0


def inject(voucher: Voucher, scene: Scene, random: Random) -> Injection:
    return Injection(voucher, (keyed_again(voucher, scene, random), voucher))


KIND = Kind(
    "duplicate",
    "Reverse a document that was keyed twice",
    "a short voucher with a document and no payment",
    applies,
    inject,
    (DUPLICATES,),
)
