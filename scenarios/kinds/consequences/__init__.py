"""What follows from the facts of another matter."""

from typing import Any

from scenarios.kinds.consequences import cover_after_disposal, guarantee_after_repayment, service_after_lease_end
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    cover_after_disposal.KIND,
    guarantee_after_repayment.KIND,
    service_after_lease_end.KIND,
)
