"""Something should be in the books, and nothing is."""

from typing import Any

from scenarios.kinds.absent import (
    delivery_not_invoiced,
    late_invoice,
    missing_regular_bill,
    unclaimed_expenses,
    work_not_invoiced,
)
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    missing_regular_bill.KIND,
    delivery_not_invoiced.KIND,
    late_invoice.KIND,
    work_not_invoiced.KIND,
    unclaimed_expenses.KIND,
)
