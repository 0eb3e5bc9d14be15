"""Finds parties whose vouchers cannot contradict a story about an invoice that the journal lacks."""

from collections.abc import Sequence

from scenarios.business.records import Voucher
from scenarios.matters.draft import Draft
from scenarios.methods.periods import month_start


def has_one_account(draft: Draft, invoice: Voucher) -> bool:
    """Its party's vouchers have no other cost or income account, and no other tax account."""
    theirs = {line.account for voucher in draft.business.by_party[invoice.party] for line in voucher.lines}
    return {each for each in theirs if each.is_result or each.role == "tax"} <= {invoice.account, invoice.tax_account}


def is_latest(draft: Draft, invoice: Voucher) -> bool:
    """Its party has one account, nothing later on it, and no matter, which might have added a later invoice."""
    is_last = all(other.date < invoice.date for other in draft.others(invoice))
    return is_last and has_one_account(draft, invoice) and not draft.world.engaged[invoice.party]


def monthly_tail(draft: Draft, run: Sequence[Voucher]) -> tuple[Voucher, ...]:
    """The last of a party's invoices, as far back as each month has one and nothing else on their account."""
    booked = [month_start(v.date) for v in draft.business.by_party[run[-1].party] if v.on(run[-1].account)]
    tail: list[Voucher] = []
    for invoice in reversed(run):
        month = month_start(run[-1].date, -len(tail))
        if month_start(invoice.date) != month or booked.count(month) != 1:
            break
        tail.append(invoice)
    return tuple(reversed(tail))
