"""A foreign document converted at another day's exchange rate."""

from random import Random

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.evidence.rates import converted
from faults.injection import JOURNAL, Injection, Kind
from faults.months.month import Month
from faults.months.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return bool(voucher.foreign and voucher.is_simple and month.needs[voucher.key].costs)


def inject(voucher: Voucher, scene: MonthWithEvidence, random: Random) -> Injection | None:
    document, *_ = scene.documents(voucher)
    if document.currency == scene.month.facts.currency:
        return None
    rates = scene.tables["rates"].filter(currency=document.currency)["rate_millionths"].to_list()
    return Injection(voucher, (voucher.at(converted(document.cents, random.choice(rates))),))


KIND = Kind(
    "wrong_rate",
    "Convert a foreign document at the rate that the policy names",
    "a document in a foreign currency",
    applies,
    inject,
    (JOURNAL,),
)
