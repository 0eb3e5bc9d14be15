"""Chooses which sites to try: kinds take turns, and within a kind so do operators and their months."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import TypeVar

from faults.chance import Chance
from faults.inject import Site

T = TypeVar("T")
OperatorMonth = tuple[str, str]


class Plan:
    def __init__(self, sites: Mapping[OperatorMonth, Iterable[Site]], chance: Chance) -> None:
        shuffled = sorted(
            ((month, site) for month, found in sites.items() for site in found),
            key=lambda pick: chance.digest("plan", *pick[0], pick[1].kind, pick[1].voucher),
        )
        nested: dict[str, dict[str, dict[str, list[tuple[OperatorMonth, Site]]]]] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(list))
        )
        for (operator, period), site in shuffled:
            nested[site.kind][operator][period].append(((operator, period), site))
        self._queues = {
            kind: deque(_in_turns(_in_turns(months.values()) for months in operators.values()))
            for kind, operators in nested.items()
        }

    def take(self, count: int, certified: Counter[str]) -> dict[OperatorMonth, list[Site]]:
        """Up to `count` untried sites, by month, favouring the kinds that have the fewest tasks so far."""
        shares, taken = certified.copy(), defaultdict(list)
        for _ in range(count):
            if not (kinds := [kind for kind, queue in self._queues.items() if queue]):
                break
            kind = min(kinds, key=shares.__getitem__)
            month, site = self._queues[kind].popleft()
            taken[month].append(site)
            shares[kind] += 1
        return dict(taken)


def _in_turns(groups: Iterable[Iterable[T]]) -> Iterator[T]:
    return (item for turn in zip_longest(*groups) for item in turn if item is not None)
