"""A payment recorded twice. The money left the bank once."""

from faults.injection import BANK, DUPLICATES, LONGEST_COPY, Kind, entered_twice
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return sum(month.needs[voucher.key].cash.values()) < 0 and len(voucher.lines) <= LONGEST_COPY


KIND = Kind(
    "duplicate_payment",
    "Reverse a payment that was recorded twice",
    "a short voucher that pays money out",
    applies,
    entered_twice,
    (BANK, DUPLICATES),
)
