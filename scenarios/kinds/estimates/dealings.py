"""Finds parties whose real vouchers cannot contradict a story about what they have not yet invoiced."""

from collections.abc import Sequence

from scenarios.business.records import Voucher
from scenarios.matters.draft import Draft
from scenarios.methods.periods import month_start, months


def is_latest(draft: Draft, invoice: Voucher) -> bool:
    """Its party has no later cost or income, and none on another account."""
    return all(
        line.account == invoice.account and (voucher == invoice or voucher.date < invoice.date)
        for voucher in draft.business.by_party[invoice.party]
        for line in voucher.lines
        if line.account.is_result
    )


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


def authored_run(draft: Draft, trade: str, first: int, last: int, *, steady: bool = False) -> tuple[Voucher, ...]:
    """A new supplier's monthly bills, each paid, as far back as the journal goes."""
    draft.must_author(f"a run of bills for {trade}")
    supplier, usual, day = draft.party(trade), draft.round_amount(2, 6), draft.random.randint(6, 18)
    since, until = draft.months(first, last)
    run = []
    for offset in range(months(since, until)):
        net = usual if steady else round(usual * draft.random.uniform(0.7, 1.5))
        run.append(draft.authored_trade(trade, month_start(since, offset).replace(day=day), net, supplier))
        draft.settle(run[-1])
    return tuple(run)
