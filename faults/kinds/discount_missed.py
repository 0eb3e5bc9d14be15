"""A document booked at its printed total, though a message agrees a discount on it."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher
from faults.profiles import LEVEL_PROFILES


def applies(voucher: Voucher, month: Month) -> bool:
    return voucher.is_simple and voucher.party in month.discounters and bool(month.needs[voucher.key].costs)


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    return Injection(voucher, (voucher.at(scene.documents(voucher)[0].cents),))


KIND = Kind(
    "discount_missed",
    "Take the discount that was agreed with a supplier",
    "untaxed expenses from a named party",
    applies,
    inject,
    levels=tuple(level for level, profile in LEVEL_PROFILES.items() if profile.has_messages),
)
