"""What follows from the facts of another matter."""

from typing import Any

from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = ()
