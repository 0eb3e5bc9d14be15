"""Accounts that must clear: payouts, payroll, tax, currencies and recharges."""

from typing import Any

from scenarios.kinds.clearing import currency_restatement, payroll_run, processor_payout, sister_recharge, tax_return
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    processor_payout.KIND,
    payroll_run.KIND,
    tax_return.KIND,
    currency_restatement.KIND,
    sister_recharge.KIND,
)
