"""An invoice, receipt or claim keyed twice. There is one document, and one bank line at most."""

from faults.injection import DUPLICATES, LONGEST_COPY, Kind, entered_twice
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    needs = month.needs[voucher.key]
    return bool(needs.costs) and len(voucher.lines) <= LONGEST_COPY and sum(needs.cash.values()) >= 0


KIND = Kind(
    "duplicate",
    "Reverse a document that was keyed twice",
    "a short voucher with a document and no payment",
    applies,
    entered_twice,
    (DUPLICATES,),
)
