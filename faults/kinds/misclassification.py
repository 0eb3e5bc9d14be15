"""Income or an expense posted to another account of the same type, against the party's one coding rule."""

from dataclasses import replace
from random import Random

from faults.injection import Injection, Kind, restoring
from faults.month import Month, Voucher


def _wrong_accounts(right: str, month: Month) -> list[str]:
    return [account for account, kind in month.types.items() if kind == month.types[right] and account != right]


def applies(voucher: Voucher, month: Month) -> bool:
    rule = month.sole_rule(voucher)
    return voucher.key in month.documents and rule is not None and bool(_wrong_accounts(rule[1], month))


def inject(voucher: Voucher, month: Month, random: Random) -> Injection:
    rule = month.sole_rule(voucher)
    assert rule is not None
    rule_id, right = rule
    wrong = random.choice(_wrong_accounts(right, month))
    lines = tuple(replace(line, account=wrong) if line.account == right else line for line in voucher.lines)
    shown = (replace(voucher, lines=lines),)
    return Injection(shown, restoring(voucher, shown), [rule_id, *month.documents[voucher.key]])


KIND = Kind("misclassification", "Move an amount to the account that its coding rule names", applies, inject)
