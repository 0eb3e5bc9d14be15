"""A voucher posted straight to a control account with no party, which then no longer ties to the subledger."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import JOURNAL, Injection, Kind, control_account
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return control_account(voucher, month) is not None and month.has_evidence(voucher)


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection | None:
    nameless = voucher.edited(lambda line: line._replace(party=None))
    return Injection(voucher, (nameless,)) if scene.has_subledger else None


KIND = Kind(
    "untied_subledger",
    "Give a posting on a control account its party",
    "receivables or payables kept by party",
    applies,
    inject,
    (JOURNAL,),
    needs_subledger=True,
)
