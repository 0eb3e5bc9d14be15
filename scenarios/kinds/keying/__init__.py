"""Slips in the day-to-day, and what must be escalated."""

from typing import Any

from scenarios.kinds.keying import (
    changed_bank_details,
    decimal_slide,
    duplicate_invoice,
    misclassification,
    omitted_invoice,
    sign_reversal,
    transposition,
    unapproved_purchase,
    unrecorded_bank_item,
    wrong_period,
)
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    transposition.KIND,
    decimal_slide.KIND,
    duplicate_invoice.KIND,
    omitted_invoice.KIND,
    sign_reversal.KIND,
    misclassification.KIND,
    wrong_period.KIND,
    unrecorded_bank_item.KIND,
    changed_bank_details.KIND,
    unapproved_purchase.KIND,
)
