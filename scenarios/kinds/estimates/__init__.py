"""Amounts that the close must estimate."""

from typing import Any

from scenarios.kinds.estimates import (
    commission,
    doubtful_debt,
    holiday_pay,
    loss_making_contract,
    metered_utility,
    percentage_of_completion,
    stock_count,
    usage_billed_in_arrears,
    warranty_claim,
)
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    metered_utility.KIND,
    usage_billed_in_arrears.KIND,
    percentage_of_completion.KIND,
    loss_making_contract.KIND,
    doubtful_debt.KIND,
    holiday_pay.KIND,
    commission.KIND,
    stock_count.KIND,
    warranty_claim.KIND,
)
