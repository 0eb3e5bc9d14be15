"""A voucher never entered. Its bank line or document is left unmatched, and a coding rule gives the other account."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import BANK, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    needs, rules = month.needs[voucher.key], month.rules(voucher)
    told = bool(needs.through and len(needs.costs) == 1) if needs.costs else voucher.is_simple and len(needs.cash) == 1
    return told and not needs.bank_item and len(rules) == 1 and rules[0][1] in voucher.net


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection | None:
    """A bank line of next month, with no document, would not show that the voucher belongs in this one."""
    if not scene.documents(voucher) and scene.bank.by_voucher[voucher.key][0].date > scene.month.end:
        return None
    return Injection(voucher, (), proof=(scene.month.rules(voucher)[0][0],))


KIND = Kind(
    "omission",
    "Book a voucher that was left out",
    "a voucher whose party has one coding rule",
    applies,
    inject,
    (BANK,),
)
