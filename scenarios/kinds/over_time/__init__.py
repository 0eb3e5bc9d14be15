"""Matters that run over several months."""

from typing import Any

from scenarios.kinds.over_time import (
    asset_disposal,
    deferred_revenue,
    depreciation,
    depreciation_ends,
    indexed_rent,
    interest_reset,
    lease_surrendered,
    life_revised,
    loan_prepaid,
    prepaid_service,
    prepayment_cut_short,
    rent_free_period,
    revenue_cancelled,
    revenue_paused,
    revenue_starts_late,
)
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    asset_disposal.KIND,
    deferred_revenue.KIND,
    depreciation.KIND,
    depreciation_ends.KIND,
    indexed_rent.KIND,
    interest_reset.KIND,
    lease_surrendered.KIND,
    life_revised.KIND,
    loan_prepaid.KIND,
    prepaid_service.KIND,
    prepayment_cut_short.KIND,
    rent_free_period.KIND,
    revenue_cancelled.KIND,
    revenue_paused.KIND,
    revenue_starts_late.KIND,
)
