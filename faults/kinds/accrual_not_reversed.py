"""Last month's accrual was never reversed, so the cost is counted twice."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.evidence.schedules import ACCRUAL
from faults.injection import Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return month.schedule_kind(voucher) == ACCRUAL and month.charge(voucher) < 0


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    """The accrual itself, in the locked history, may be named too."""
    month, reversed_ = scene.month, {account: -cents for account, cents in voucher.net.items()}
    accruals = [key for key, earlier in month.earlier_accruals.items() if earlier.net == reversed_]
    return Injection(voucher, (), named=(*scene.sources(voucher), *accruals))


KIND = Kind(
    "accrual_not_reversed",
    "Reverse the accrual of last month",
    "an accrual that is reversed in the next month",
    applies,
    inject,
)
