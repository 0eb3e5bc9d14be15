"""The right total, shared wrongly between tax and the net amount."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import JOURNAL, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    needs = month.needs[voucher.key]
    return bool(needs.tax and needs.through) and len(needs.costs) == 1 and len(voucher.lines) == 3


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection:
    needs = scene.month.needs[voucher.key]
    on_the_total = needs.tax * (needs.net + needs.tax) // needs.net
    change = random.choice([on_the_total, needs.tax // 2, needs.tax * 3 // 4]) - needs.tax
    changes = {needs.through: 0, needs.costs[0]: -change}
    wrong = voucher.edited(lambda p: p._replace(amount_cents=p.amount_cents + changes.get(p.account, change)))
    return Injection(voucher, (wrong,))


KIND = Kind(
    "wrong_tax",
    "Share a total between tax and the net amount as its document says",
    "a three-line voucher with tax",
    applies,
    inject,
    (JOURNAL,),
)
