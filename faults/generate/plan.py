"""Chooses which targets to try. Within a kind, operators take turns, and so do their months and scopes.

Targets are tried in fixed slices that depend on their month alone, so a new month leaves most batches as they were.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple, TypeVar

from faults.generate.cut import TargetIndex
from faults.injector.targets import FaultTarget
from faults.kinds import KINDS
from faults.profiles import LEVEL_PROFILES
from faults.randomness import KeyedRandom
from harness.schema.records import CLEAN_MONTH

T = TypeVar("T")
OperatorMonth = tuple[str, str]
SMALL_MONTH = 20  # vouchers


class Slice(NamedTuple):
    month: OperatorMonth
    scope: int
    sites: list[FaultTarget]


def slice_length(wanted: int) -> int:
    """A slice shares one set of evidence. Longer ones are quicker, and shorter ones reach more months."""
    return 1 if wanted < 400 else 4 if wanted < 4000 else 20


class Plan:
    def __init__(
        self,
        months: Iterable[OperatorMonth],
        index: Callable[[OperatorMonth], TargetIndex],
        length: int,
        chance: KeyedRandom,
    ) -> None:
        self._months, self._index, self._length, self._keyed_random = list(months), index, length, chance
        self._queues: dict[tuple[int, str], Iterator[Slice]] = {}
        self._served = Counter[str]()  # Slices, by operator.

    def take(self, level: int, weights: Mapping[str, float], count: int, certified: Counter[str]) -> list[Slice]:
        """Slices with about `count` untried targets in all, favouring the kinds that are furthest below their share."""
        shares, taken = certified.copy(), []
        kinds = sorted(weights, key=lambda kind: self._keyed_random.digest("kinds", str(level), kind))
        while kinds and count > 0:
            kind = min(kinds, key=lambda kind: (shares[kind] + 0.5) / weights[kind])
            if (level, kind) not in self._queues:
                self._queues[level, kind] = self._queue(level, kind)
            if found := next(self._queues[level, kind], None):
                taken.append(found)
                self._served[found.month[0]] += 1
                shares[kind] += len(found.sites)
                count -= len(found.sites)
            else:
                kinds.remove(kind)
        return taken

    def _queue(self, level: int, kind: str) -> Iterator[Slice]:
        operators = defaultdict[str, tuple[list[Iterator[Slice]], ...]](lambda: ([], []))
        months = sorted(self._months, key=lambda month: self._keyed_random.digest("plan", str(level), kind, *month))
        for month in months:
            comes_last = LEVEL_PROFILES[level].small_months_last and self._index(month).vouchers < SMALL_MONTH
            operators[month[0]][comes_last].append(self._of_month(level, kind, month))
        # Each kind starts with the operator that has had least, so that a small tranche has them all.
        tokens = sorted(operators, key=lambda token: (self._served[token], token))
        return _in_turns(chain(*map(_in_turns, operators[token])) for token in tokens)

    def _of_month(self, level: int, kind: str, month: OperatorMonth) -> Iterator[Slice]:
        scopes = list(enumerate(self._index(month).scopes, 1))
        self._keyed_random.generator("scopes", str(level), kind, *month).shuffle(scopes)
        yield from _in_turns(self._slices(level, kind, month, scope, keys.get(kind, [])) for scope, keys in scopes)

    def _slices(self, level: int, kind: str, month: OperatorMonth, scope: int, keys: list[str]) -> Iterator[Slice]:
        """Clean tasks differ only in their evidence, so no two have one variant.

        In a large tranche the kinds share evidence: each one's first slice has variant 0 or 1, its second 2 or 3.
        """
        is_clean, needs_subledger = kind == CLEAN_MONTH, kind in KINDS and KINDS[kind].needs_subledger
        keys, length = (keys[: LEVEL_PROFILES[level].clean_tasks_per_scope], 1) if is_clean else (keys, self._length)
        random = self._keyed_random.generator("variants", str(level), kind, *month, str(scope))
        turn = random.randrange(len(keys) or 1)  # Or every level would start at the same voucher.
        counts = self._index(month).material
        material = set(keys[: counts[scope - 1].get(kind, 0) if counts else 0])
        keys = sorted(keys[turn:] + keys[:turn], key=lambda key: key not in material)
        for number, start in enumerate(range(0, len(keys), length)):
            if self._length == 1:
                variant = random.getrandbits(30)
            else:
                variant = number ^ (turn % 2) if is_clean else 2 * number + random.getrandbits(1)
            targets = [FaultTarget(kind, key, level, variant | needs_subledger) for key in keys[start : start + length]]
            yield Slice(month, scope, targets)


def _in_turns(groups: Iterable[Iterator[T]]) -> Iterator[T]:
    waiting = deque(groups)
    while waiting:
        group = waiting.popleft()
        if (item := next(group, None)) is not None:
            yield item
            waiting.append(group)
