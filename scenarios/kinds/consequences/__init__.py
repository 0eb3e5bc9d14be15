"""What follows from the facts of another matter."""

from typing import Any

from scenarios.kinds.consequences import (
    commission_clawed_back,
    cover_after_disposal,
    debtor_with_two_accounts,
    guarantee_after_repayment,
    rebate_after_short_delivery,
    service_after_lease_end,
)
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    commission_clawed_back.KIND,
    cover_after_disposal.KIND,
    debtor_with_two_accounts.KIND,
    guarantee_after_repayment.KIND,
    rebate_after_short_delivery.KIND,
    service_after_lease_end.KIND,
)
