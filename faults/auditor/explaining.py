"""Searches for the smallest sets of independent errors that clear everything left over, and tie the subledger."""

from collections.abc import Iterator
from itertools import combinations

from faults.auditor.items import Item
from faults.auditor.matching import Budget, Discrepancy
from faults.auditor.repairs import Repair, RepairSearch
from harness.schema.task import combine

Explanation = tuple[Repair, ...]


def explanations(
    troubles: list[Discrepancy], workshop: RepairSearch, most_errors: int, budget: Budget
) -> list[Explanation]:
    homes = {item: number for number, discrepancy in enumerate(troubles) for items in discrepancy for item in items}
    found = []
    # The repairs so far, what they clear, and for each discrepancy the leftovers that are still possible.
    waiting: list[tuple[Explanation, frozenset[Item], list[Discrepancy]]] = [((), frozenset(), troubles)]
    while waiting:
        chosen, cleared, ways = waiting.pop()
        budget.spend()
        unfinished = [n for n, possible in enumerate(ways) if len(possible) > 1 or not possible[0] <= cleared]
        if not unfinished:
            found += [repairs for repairs in _tied(chosen, workshop, budget) if _allowed(repairs, most_errors)]
            continue
        number = min(unfinished, key=lambda n: len(ways[n]))
        if len(ways[number]) > 1:
            waiting += [(chosen, cleared, [*ways[:number], [way], *ways[number + 1 :]]) for way in ways[number]]
            continue
        for repair in min((workshop.clearing.get(item, []) for item in ways[number][0] - cleared), key=len):
            narrowed = list(ways)
            for item in repair.clears:
                narrowed[homes[item]] = [way for way in narrowed[homes[item]] if item in way]
            if cleared.isdisjoint(repair.clears) and all(narrowed) and _allowed((*chosen, repair), most_errors):
                waiting.append(((*chosen, repair), cleared | repair.clears, narrowed))
    fewest = min(map(len, found), default=0)
    return [repairs for repairs in found if len(repairs) == fewest]


def _allowed(repairs: Explanation, most_errors: int) -> bool:
    vouchers = [repair.voucher_id for repair in repairs if repair.voucher_id]
    return sum(not repair.escalates for repair in repairs) <= most_errors and len(set(vouchers)) == len(vouchers)


def _tied(repairs: Explanation, search: RepairSearch, budget: Budget) -> Iterator[Explanation]:
    """The repairs, with any one or two changes of party that only the subledger shows."""
    undone = ({key: -cents for key, cents in repair.effect if key[0] in search.covered} for repair in repairs)
    if not (untied := combine(search.untied, *undone)):
        yield repairs
        return
    unseen = set(search.unseen(untied))
    for more in (*combinations(unseen, 1), *combinations(unseen, 2)):
        budget.spend()
        if combine(*(dict(repair.effect) for repair in more)) == untied:
            yield repairs + more
