"""Two neighbouring digits swapped on both sides of a voucher. Its bank line or document has the right amount."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import BANK, JOURNAL, Injection, Kind
from faults.keying import swaps
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return voucher.is_simple and month.has_evidence(voucher) and bool(swaps(voucher.cents))


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    return Injection(voucher, (voucher.at(random.choice(swaps(voucher.cents))),))


KIND = Kind(
    "transposition",
    "Correct an amount keyed with two digits swapped",
    "a two-line voucher with a bank line or a document",
    applies,
    inject,
    (BANK, JOURNAL),
)
