"""Two sources disagree."""

from typing import Any

from scenarios.kinds.mismatch import short_delivery
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (short_delivery.KIND,)
