"""Matters that run over several months."""

from typing import Any

from scenarios.kinds.over_time import prepaid_service
from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = (prepaid_service.KIND,)
