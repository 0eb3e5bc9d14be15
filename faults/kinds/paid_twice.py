"""A supplier really paid twice for one document. Cash is right, and the second payment is owed back."""

import datetime
from dataclasses import replace
from random import Random

from faults.evidence.bank import Leg, bank_line
from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import DUPLICATES, LONGEST_COPY, Injection, Kind, derived_cash, keyed_again
from faults.months.month import Month
from faults.months.vouchers import Posting, Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    cash, needs = derived_cash(voucher, month), month.needs[voucher.key]
    direct = cash and cash[1] < 0 and needs.through == cash[0] and month.is_expense(needs)
    return bool(direct and voucher.party and len(voucher.lines) <= LONGEST_COPY)


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    again = keyed_again(voucher, scene, random)
    ((account, cents),) = scene.month.needs[voucher.key].cash.items()
    lag = random.randint(0, scene.policy.days_late)
    line = bank_line(again.date + datetime.timedelta(days=lag), [Leg(again, account, cents)], random)
    sides = ((scene.policy.refunds_account, -cents), (account, cents))
    owed = replace(again, lines=tuple(Posting(side, voucher.party, amount, None, None) for side, amount in sides))
    return Injection(voucher, (again, voucher), (line.key,), (line,), (owed,))


KIND = Kind(
    "paid_twice",
    "Record that a supplier who was paid twice owes the money back",
    "an expense paid to a named party from an account with derived statements",
    applies,
    inject,
    (DUPLICATES,),
)
