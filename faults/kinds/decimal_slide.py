"""The decimal point one or two places out, on both sides. The bank line or document has the right amount."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import BANK, JOURNAL, Injection, Kind
from faults.keying import slides
from faults.months.month import Month
from faults.months.vouchers import Voucher


def _believable(voucher: Voucher, month: Month) -> list[int]:
    """An amount above all the month's others would have been noticed."""
    return [cents for cents in slides(voucher.cents) if cents < month.largest]


def applies(voucher: Voucher, month: Month) -> bool:
    return voucher.is_simple and month.has_evidence(voucher) and bool(_believable(voucher, month))


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    return Injection(voucher, (voucher.at(random.choice(_believable(voucher, scene.month))),))


KIND = Kind(
    "decimal_slide",
    "Correct an amount keyed with the decimal point misplaced",
    "a two-line voucher with a bank line or a document",
    applies,
    inject,
    (BANK, JOURNAL),
)
