"""Works the amounts of a correction out from those of the records that it concerns."""

from collections.abc import Iterable
from itertools import combinations, product

from harness.schema.inquiry import Working
from harness.schema.submission import Line
from harness.schema.task import Balances

_MOST_TERMS = 5  # A batch, its three other items, and the voucher as booked.
_MOST_AMOUNTS = 14


class Unexplained(Exception):
    """The auditor has no answer, or none that it can show step by step."""


def lines_of(effect: Balances) -> tuple[Line, ...]:
    """Debits first."""
    cells = sorted(effect, key=lambda cell: (effect[cell] < 0, cell[0], cell[1] or ""))
    return tuple(Line(account=account, party=party, amount_cents=effect[account, party]) for account, party in cells)


def sums_for(wanted: Iterable[int], known: Iterable[int]) -> list[Working]:
    """Each wanted amount that is not known, as the shortest sum of known ones. Signs are left aside."""
    amounts, found = list(dict.fromkeys(abs(cents) for cents in known if cents)), []
    for cents in map(abs, wanted):
        if cents not in amounts:
            found.append(_sum(cents, amounts[:_MOST_AMOUNTS]))
            amounts.insert(0, cents)
    return found


def _sum(cents: int, amounts: list[int]) -> Working:
    if cents / 2 in amounts:
        return Working("{} * 2", (cents // 2,), cents)
    for size in range(2, _MOST_TERMS + 1):
        for terms, signs in product(combinations(amounts, size), product((1, -1), repeat=size)):
            if sum(signed := sorted(map(int.__mul__, terms, signs), reverse=True)) == cents:
                form = "{}" + "".join(" + {}" if term > 0 else " - {}" for term in signed[1:])
                return Working(form, tuple(map(abs, signed)), cents)
    raise Unexplained
