"""A prepayment released over the wrong number of months. The schedule gives the cost and the term."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import JOURNAL, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return month.schedule_kind(voucher) == "prepayment" and month.charge(voucher) > 0


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    _, schedule = scene.schedules[voucher.key]
    months = schedule.months + random.choice([-2, -1, 1, schedule.months])
    return Injection(voucher, (voucher.at(max(schedule.amount_cents // months, 1)),))


KIND = Kind(
    "wrong_prepayment",
    "Release a prepayment as its schedule says",
    "an expense released from an account for prepayments",
    applies,
    inject,
    (JOURNAL,),
)
