"""What follows from the facts of another matter."""

from typing import Any

from scenarios.kinds.consequences import commission_clawed_back, debtor_with_two_accounts
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (
    debtor_with_two_accounts.KIND,
    commission_clawed_back.KIND,
)
