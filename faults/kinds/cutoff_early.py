"""A document of next month booked in the last days of this one."""

import datetime
from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    needs = month.needs[voucher.key]
    return bool(needs.costs) and not needs.cash


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    last = scene.month.end
    return Injection(voucher, (scene.month.moved(voucher, last - datetime.timedelta(days=4), last, random),))


KIND = Kind(
    "cutoff_early",
    "Take a document of next month out of this one",
    "an unpaid document in the first days after a month",
    applies,
    inject,
    from_next_month=True,
)
