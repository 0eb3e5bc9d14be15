"""Income or an expense posted to another account of the same type, against the party's one coding rule."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import JOURNAL, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def _wrong_accounts(right: str, month: Month) -> list[str]:
    types, special = month.chart.types, month.chart.special.values()
    return [account for account in types if types[account] == types[right] and account not in (right, *special)]


def applies(voucher: Voucher, month: Month) -> bool:
    rules = month.rules(voucher)
    covered = len(rules) == 1 and month.needs[voucher.key].costs == (rules[0][1],)
    return covered and bool(_wrong_accounts(rules[0][1], month))


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    ((rule_id, right),) = scene.month.rules(voucher)
    wrong = random.choice(_wrong_accounts(right, scene.month))
    return Injection(voucher, (voucher.recoded(right, wrong),), proof=(rule_id,))


KIND = Kind(
    "misclassification",
    "Move an amount to the account that its coding rule names",
    "a document from a party with one coding rule, and a second account of that type",
    applies,
    inject,
    (JOURNAL,),
)
