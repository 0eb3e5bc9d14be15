"""Prices and quantities as people agree them."""

from scenarios.matters.bookkeeping import NoSite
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


def unit_price(net: int, quantity: int) -> int:
    """It leaves a little of the invoice for packing or a like charge."""
    return int(net * 0.96) // quantity // 5 * 5


def part_of(draft: Draft, cents: int) -> int:
    """The amount of one line of an invoice: about a third to two thirds of it, as a round price."""
    part = int(cents * draft.random.uniform(0.35, 0.65))
    step: int = 5 * 10 ** max(len(str(part)) - 3, 1)
    return part - part % step


def split(draft: Draft, total: int, count: int) -> list[int]:
    """So many whole numbers above 0 that add up to `total`."""
    cuts = [0, *sorted(draft.random.sample(range(1, total), count - 1)), total]
    return [cuts[n + 1] - cuts[n] for n in range(count)]


def round_between(draft: Draft, low: float, high: float) -> int:
    """As round an amount as there is above `low` and below `high`."""
    for digits in range(len(str(int(high))), 1, -1):
        for step in (10**digits, 10**digits // 2 if digits > 2 else 100):
            if amounts := range((int(low) // step + 1) * step, int(high), step):
                return draft.random.choice(amounts)
    raise NoSite("larger amounts")
