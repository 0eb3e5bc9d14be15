"""Only time or a running total brings these about."""

from typing import Any

from scenarios.kinds.dormant import (
    contract_anniversary,
    credit_expiry,
    minimum_commitment,
    stale_cheque,
    volume_rebate,
    wage_ceiling,
)
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    contract_anniversary.KIND,
    credit_expiry.KIND,
    minimum_commitment.KIND,
    stale_cheque.KIND,
    volume_rebate.KIND,
    wage_ceiling.KIND,
)
