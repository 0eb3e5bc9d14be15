"""Kinds that only consecutive months have. Each undoes or settles a matter of an earlier month."""

from typing import Any

from scenarios.kinds.sequels import claim_dropped, delivery_invoiced, term_corrected
from scenarios.matters.kind import Kind

SEQUELS: tuple[Kind[Any], ...] = (claim_dropped.KIND, delivery_invoiced.KIND, term_corrected.KIND)
