"""Accounts that must clear: payouts, payroll, tax, currencies and recharges."""

from typing import Any

from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = ()
