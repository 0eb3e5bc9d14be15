"""Something should be in the books, and nothing is."""

from typing import Any

from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = ()
