"""Sizes what must be escalated, well clear of the materiality on either side, with tax or without."""

from scenarios.business.business import MATERIALITY
from scenarios.matters.draft import Draft

_MATERIAL, _SMALL = (MATERIALITY + 1, 10_000), (1, MATERIALITY * 3 // 4)  # In the business's units.


def net_range(draft: Draft) -> range:
    """One in three is material."""
    low, high = _MATERIAL if draft.random.random() < 1 / 3 else _SMALL
    return range(low * draft.business.unit, high * draft.business.unit)
