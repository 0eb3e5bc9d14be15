"""Depreciation worked out without the residual value, or over the wrong life. The schedule gives both."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import JOURNAL, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return month.schedule_kind(voucher) == "depreciation" and month.charge(voucher) > 0


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    _, schedule = scene.schedules[voucher.key]
    cost, months = schedule.amount_cents, schedule.months
    charges = [(cost - schedule.residual_cents) // (months + more) for more in (-12, 12)]
    charges += [cost // months] if schedule.residual_cents else []
    return Injection(voucher, (voucher.at(max(random.choice(charges), 1)),))


KIND = Kind(
    "wrong_depreciation",
    "Charge depreciation as its schedule says",
    "a two-line voucher that charges depreciation",
    applies,
    inject,
    (JOURNAL,),
)
