"""Prices as people agree them."""

from scenarios.matters.draft import Draft


def quoted(cents: float) -> int:
    """To two digits."""
    whole = max(round(cents), 1)
    return round(whole, min(2 - len(str(whole)), 0))


def everyday_price(draft: Draft, low: int, high: int) -> int:
    """Worth between so many cents of a dollar, whatever the size of the business."""
    return draft.random.randint(low, high) * draft.business.smallest // 2000


def hourly_rate(draft: Draft) -> int:
    return 500 * everyday_price(draft, 12, 26)
