"""Slips in the day-to-day, and what must be escalated."""

from typing import Any

from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = ()
