"""An accrual that the schedule lists for this month was never booked."""

from faults.evidence.schedules import ACCRUAL
from faults.injection import Kind, left_out
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return month.schedule_kind(voucher) == ACCRUAL and month.charge(voucher) > 0


KIND = Kind(
    "accrual_missed",
    "Book an accrual that the schedule lists",
    "an expense accrued to an account for accruals",
    applies,
    left_out,
)
