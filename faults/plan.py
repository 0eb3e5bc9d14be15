"""Chooses which sites to try: kinds take turns, and within a kind so do operators and their months."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TypeVar

from faults.chance import Chance
from faults.inject import Site

T = TypeVar("T")
OperatorMonth = tuple[str, str]


class Plan:
    def __init__(
        self,
        kinds: Iterable[str],
        months: Iterable[OperatorMonth],
        sites: Callable[[OperatorMonth], list[Site]],
        chance: Chance,
    ) -> None:
        """`sites` is asked about a month only once its turn comes, so a small tranche reads few months."""
        self._months, self._sites, self._chance = list(months), cache(sites), chance
        self._queues = {kind: self._queue(kind) for kind in kinds}

    def take(self, count: int, certified: Counter[str]) -> dict[OperatorMonth, list[Site]]:
        """Up to `count` untried sites, by month, favouring the kinds that have the fewest tasks so far."""
        shares, taken = certified.copy(), defaultdict(list)
        while self._queues and shares.total() < certified.total() + count:
            kind = min(self._queues, key=shares.__getitem__)
            if pick := next(self._queues[kind], None):
                taken[pick[0]].append(pick[1])
                shares[kind] += 1
            else:
                del self._queues[kind]
        return dict(taken)

    def _queue(self, kind: str) -> Iterator[tuple[OperatorMonth, Site]]:
        operators = defaultdict(list)
        for month in sorted(self._months, key=lambda month: self._chance.digest("plan", kind, *month)):
            operators[month[0]].append(self._shuffled(kind, month))
        return _in_turns(map(_in_turns, operators.values()))

    def _shuffled(self, kind: str, month: OperatorMonth) -> Iterator[tuple[OperatorMonth, Site]]:
        picks = [(month, site) for site in self._sites(month) if site.kind == kind]
        self._chance.generator("sites", kind, *month).shuffle(picks)
        yield from picks


def _in_turns(groups: Iterable[Iterator[T]]) -> Iterator[T]:
    waiting = deque(groups)
    while waiting:
        group = waiting.popleft()
        if (item := next(group, None)) is not None:
            yield item
            waiting.append(group)
