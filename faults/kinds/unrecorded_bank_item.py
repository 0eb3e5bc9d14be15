"""A bank charge or interest that was never entered. The statement is its only evidence."""

from faults.injection import BANK, Kind, left_out
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return bool(month.needs[voucher.key].bank_item)


KIND = Kind(
    "unrecorded_bank_item",
    "Book a bank charge or interest from the statement",
    "a voucher between cash and an account for bank charges or interest",
    applies,
    left_out,
    (BANK,),
)
