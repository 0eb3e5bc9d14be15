"""Equipment above the policy's threshold posted to an expense. Its document says what was bought."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import JOURNAL, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def _expenses(voucher: Voucher, month: Month) -> list[str]:
    """An account that the party's rules allow, so that no rule gives the fault away."""
    accounts = [account for _, account in month.rules(voucher)] or month.chart.types
    return [a for a in accounts if month.chart.types[a] == "expense" and a not in month.chart.special.values()]


def applies(voucher: Voucher, month: Month) -> bool:
    needs = month.needs[voucher.key]
    return needs.costs == (month.chart.special.get("capital"),) and needs.net > 0 and bool(_expenses(voucher, month))


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    wrong = random.choice(_expenses(voucher, scene.month))
    return Injection(voucher, (voucher.recoded(scene.month.chart.special["capital"], wrong),))


KIND = Kind(
    "capital_expensed",
    "Capitalise equipment that was posted to an expense",
    "a purchase posted to an equipment account",
    applies,
    inject,
    (JOURNAL,),
)
