"""Debits and credits exchanged. The bank line or document shows which way the money went."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import BANK, JOURNAL, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return month.has_evidence(voucher)


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    return Injection(voucher, (voucher.edited(lambda line: line._replace(amount_cents=-line.amount_cents)),))


KIND = Kind(
    "sign_reversal",
    "Correct a voucher keyed with its debits and credits exchanged",
    "a voucher with a bank line or a document",
    applies,
    inject,
    (BANK, JOURNAL),
)
