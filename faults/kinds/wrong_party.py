"""An invoice posted to another party, or a receipt or payment applied to one. Totals by account stay right."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import JOURNAL, Injection, Kind, control_account
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    account = control_account(voucher, month)
    return account is not None and month.has_evidence(voucher) and len(month.control_parties[account]) > 1


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    parties = scene.month.control_parties[str(control_account(voucher, scene.month))]
    wrong = random.choice([party for party in parties if party != voucher.party])
    return Injection(voucher, (voucher.edited(lambda line: line._replace(party=line.party and wrong)),))


KIND = Kind(
    "wrong_party",
    "Move an amount to the party that it belongs to",
    "receivables or payables kept for two parties or more",
    applies,
    inject,
    (JOURNAL,),
)
