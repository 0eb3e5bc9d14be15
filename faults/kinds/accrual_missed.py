"""An accrual that the schedule lists for this month was never booked."""

from random import Random

from faults.evidence.schedules import ACCRUAL
from faults.injection import Injection, Kind
from faults.month import Month
from faults.scene import Scene
from faults.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return month.schedule_kind(voucher) == ACCRUAL and month.charge(voucher) > 0


def inject(voucher: Voucher, scene: Scene, random: Random) -> Injection:
    return Injection(voucher, ())


KIND = Kind(
    "accrual_missed",
    "Book an accrual that the schedule lists",
    "an expense accrued to an account for accruals",
    applies,
    inject,
)
