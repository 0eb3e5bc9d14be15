"""A payment or receipt posted to another cash account. The statements show where it went."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import BANK, JOURNAL, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return len(month.needs[voucher.key].cash) == 1 and len(month.cash_accounts) > 1


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    (right,) = scene.month.needs[voucher.key].cash
    wrong = random.choice([account for account in scene.month.cash_accounts if account != right])
    return Injection(voucher, (voucher.recoded(right, wrong),))


KIND = Kind(
    "wrong_bank_account",
    "Move an amount to the bank account that it went through",
    "two cash accounts",
    applies,
    inject,
    (BANK, JOURNAL),
)
