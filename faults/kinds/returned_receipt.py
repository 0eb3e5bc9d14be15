"""A receipt that the bank later returned unpaid. The books still hold the money, so the receipt is reversed."""

import datetime
from random import Random

from faults.evidence.bank import BankLine, line_key
from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import BANK, Injection, Kind, derived_cash
from faults.months.facts import LONGEST_LAG
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    cash = derived_cash(voucher, month)
    early = (month.end - voucher.date).days > LONGEST_LAG
    return bool(cash and cash[1] > 0 and voucher.party and voucher.is_simple and early)


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    (cleared,) = scene.bank.by_voucher[voucher.key]
    date = min(cleared.date + datetime.timedelta(days=random.randint(1, 5)), scene.month.end)
    line = BankLine(date, line_key(random), cleared.account, -voucher.cents, "return", voucher.party, None, ())
    reversal = voucher.edited(lambda posting: posting._replace(amount_cents=-posting.amount_cents))
    return Injection(voucher, (voucher,), (line.key,), (line,), (reversal,), named=(line.key, voucher.key))


KIND = Kind(
    "returned_receipt",
    "Reverse a receipt that the bank returned",
    "a receipt from a named party, on an account with derived statements",
    applies,
    inject,
    (BANK,),
)
