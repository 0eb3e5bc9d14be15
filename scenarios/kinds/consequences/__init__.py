"""What follows from the facts of another matter."""

from typing import Any

from scenarios.kinds.consequences import rebate_after_short_delivery
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (rebate_after_short_delivery.KIND,)
