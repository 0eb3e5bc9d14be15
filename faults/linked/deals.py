"""The purchases and sales whose price could be changed afterwards, and the vouchers that pay them."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from faults.linked.rounding import divide_half_up
from faults.months.month import Month
from faults.months.vouchers import Voucher

_SMALLEST, _SMALLEST_TAX = 500, 50  # cents; below these, rounding would swallow a credit note.
_REFERENCE = re.compile(r"\bREF_[0-9a-f]{16}\b")


@dataclass(frozen=True)
class Deal:
    voucher: Voucher
    sign: int  # 1 for a purchase and -1 for a sale. The amounts below are positive for both.
    total: int  # With tax.
    tax: int
    account: str  # Its largest on income or expenses.
    tax_account: str | None
    through: str | None  # The account on its other side, where it has only one.
    percent: int | None = None  # Where its invoice gives a rate in place of the tax.

    def tax_on(self, total: int) -> int:
        """At its rate, or else in proportion."""
        if self.percent:
            return divide_half_up(self.percent * total, 100 + self.percent)
        return divide_half_up(self.tax * total, self.total)

    def shares(self, total: int, tax: int) -> dict[str, int]:
        """A rise in its total and its tax, by account and debit positive."""
        rises = {self.account: total - tax} | ({self.tax_account: tax} if self.tax_account else {})
        return {account: self.sign * cents for account, cents in rises.items()}


@lru_cache(maxsize=2)
def deals(month: Month) -> dict[str, Deal]:
    """By voucher: the month's purchases or, where it has none, its sales."""
    for sign in (1, -1):
        if found := {key: deal for key, voucher in month.vouchers.items() if (deal := _deal(voucher, month, sign))}:
            return found
    return {}


def _deal(voucher: Voucher, month: Month, sign: int) -> Deal | None:
    needs, chart = month.needs[voucher.key], month.chart
    net, tax = sign * needs.net, sign * needs.tax
    if net < _SMALLEST or (tax and tax < _SMALLEST_TAX) or voucher.foreign:
        return None
    if chart.special.get("capital") in needs.costs or any(chart.roles[each] == "payroll" for each in voucher.net):
        return None
    account = _largest(voucher, list(needs.costs), sign)
    taxes = [each for each in voucher.net if chart.roles[each] == "tax" and each not in needs.costs]
    tax_account = _largest(voucher, taxes, sign) if tax else None
    if not account or chart.types[account] != ("expense" if sign > 0 else "income") or (tax and not tax_account):
        return None
    return Deal(voucher, sign, net + tax, tax, account, tax_account, needs.through)


def _largest(voucher: Voucher, accounts: list[str], sign: int) -> str | None:
    """None if two are level, since the policy would then name neither."""
    most = max(sign * voucher.net[account] for account in accounts)
    first, *level = (account for account in accounts if sign * voucher.net[account] == most)
    return None if level else first


def payment(deal: Deal, month: Month) -> Voucher | None:
    """The voucher that pays it through a bank within the month: itself, or one that can be for no other invoice."""
    voucher, through = deal.voucher, deal.through
    if through is None or month.chart.roles[through] == "cash":
        return voucher if through else None

    def alike(cents: int) -> list[Voucher]:
        return [each for each in month.by_amount.get((through, cents), ()) if each.party == voucher.party]

    cents = deal.sign * deal.total
    paying = [each for each in alike(cents) if each.date >= voucher.date and _may_cite(each, voucher)]
    if len(paying) != 1:
        return None
    (other,), needs = paying, month.needs[paying[0].key]
    invoices = [each for each in alike(-cents) if each.date <= other.date and _may_cite(other, each)]
    parties = {line.party for each in (voucher, other) for line in each.lines if line.account == through}
    banked = len(other.net) == 2 and len(needs.cash) == 1 and not needs.bank_item
    return other if banked and len(invoices) == len(parties) == 1 else None


def _may_cite(paying: Voucher, invoice: Voucher) -> bool:
    """Whether the payment has no reference but the invoice's. Its memos count where it has none of its own."""
    return (_references(paying) or _quoted(paying)) <= _references(invoice) | _quoted(invoice)


def _references(voucher: Voucher) -> set[str]:
    return {line.reference for line in voucher.lines if line.reference}


def _quoted(voucher: Voucher) -> set[str]:
    return {token for line in voucher.lines for token in _REFERENCE.findall(line.memo or "")}


def raised(voucher: Voucher, changes: dict[str, int]) -> Voucher:
    """Each change goes to the largest line on its account."""
    lines = list(voucher.lines)
    for account, cents in changes.items():
        at = max(range(len(lines)), key=lambda n: (lines[n].account == account, abs(lines[n].amount_cents)))
        lines[at] = lines[at]._replace(amount_cents=lines[at].amount_cents + cents)
    return replace(voucher, lines=tuple(lines))
