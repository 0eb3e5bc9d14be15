"""Invoice, ledger and bank agree, and the content calls for another treatment."""

from typing import Any

from scenarios.matters.kind import Kind

KINDS: tuple[Kind[Any], ...] = ()
