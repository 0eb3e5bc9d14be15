"""A document of this month booked in the first days of the next."""

import datetime
from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import Injection, Kind
from faults.months.facts import DAYS_AFTER
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    needs = month.needs[voucher.key]
    return bool(needs.costs and month.after) and not needs.cash and (month.end - voucher.date).days < 12


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    first, last = (scene.month.end + datetime.timedelta(days=days) for days in (1, DAYS_AFTER))
    return Injection(voucher, (scene.month.moved(voucher, first, last, random),))


KIND = Kind(
    "cutoff_late",
    "Bring a document that was booked next month into this one",
    "an unpaid document late in a month, and vouchers in the days after it",
    applies,
    inject,
)
