"""Chooses the suppliers with whom a task's messages may agree a discount."""

from collections import Counter
from collections.abc import Collection, Mapping

from faults.months.vouchers import Chart, Needs, Voucher

_MOST_SUPPLIERS = 3


def discounting_suppliers(
    within: Mapping[str, Voucher],
    after: Mapping[str, Voucher],
    needs: Mapping[str, Needs],
    chart: Chart,
    with_supplied_invoices: Collection[str],
) -> list[str]:
    """The busiest within the month whose documents are all derived, and for plain expenses, after the month too."""
    counts, unfit = Counter[str](), set(with_supplied_invoices)
    for key, voucher in {**within, **after}.items():
        own = needs[key]
        if voucher.party and own.costs:
            counts[voucher.party] += key in within
            is_pay = any(chart.roles[account] == "payroll" for account in own.costs)
            if own.net < 0 or own.tax or voucher.foreign or is_pay or not chart.is_expense(own):
                unfit.add(voucher.party)
    return [party for party, count in counts.most_common() if count and party not in unfit][:_MOST_SUPPLIERS]
