"""Matches claims to evidence in every way that leaves the least evidence over, and returns what each way leaves.

Items that could never be matched with each other are searched apart, so the work grows with the number of look-alikes
and not with the size of the month.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from faults.auditor.items import Expectation, Item, Piece

Options = dict[int, list[tuple[int, ...]]]  # For each piece, the sets of claims that would answer it exactly.
Discrepancy = list[frozenset[Item]]  # What a cluster leaves over, for each of its best matchings.


class OutOfSteps(Exception):
    pass


@dataclass
class Budget:
    left: int

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps


@dataclass(frozen=True)
class Matching:
    troubles: list[Discrepancy]
    anonymous: set[Expectation]  # Claims that may be answered by a piece that names no party.


def match(
    claims: list[Expectation], pieces: list[Piece], likeness: Callable[[str], object], budget: Budget
) -> Matching:
    """Pieces for one claim come first, as the policy says. Batches then draw on the claims that may be left."""
    options = _single_options(claims, pieces)
    demand = Counter(claim for found in options.values() for (claim,) in found)
    plain = {p: found[0][0] for p, found in options.items() if len(found) == 1 and demand[found[0][0]] == 1}
    options = {piece: found for piece, found in options.items() if piece not in plain}
    free = set(range(len(claims))).difference(plain.values())
    anonymous = {claims[claim] for piece, claim in plain.items() if pieces[piece].party is None}

    def settle() -> Iterator[list[int]]:
        """Takes out the clusters that match in full, and gives the others."""
        for cluster in _clusters(options):
            members = {c for piece in cluster for option in options[piece] for c in option}
            nameless = (options[piece] for piece in cluster if pieces[piece].party is None)
            anonymous.update(claims[c] for found in nameless for option in found for c in option)
            if len(members) == sum(pieces[piece].items for piece in cluster) and _fills(cluster, options):
                free.difference_update(members)
                for piece in cluster:
                    del options[piece]
            else:
                yield cluster

    list(settle())
    options |= _batch_options(claims, sorted(free, key=lambda c: (claims[c].date, c)), pieces, budget)
    troubles: list[Discrepancy] = []
    for cluster in list(settle()):
        members = sorted({c for piece in cluster for option in options[piece] for c in option})
        free.difference_update(members)
        search = _Search([(pieces[p], options[p]) for p in cluster], {c: claims[c] for c in members}, likeness)
        if (left := search.leftovers(budget)) != [frozenset()]:
            troubles.append(left)
    troubles += [[frozenset([claims[c]])] for c in sorted(free)]
    return Matching(troubles, anonymous)


def _single_options(claims: list[Expectation], pieces: list[Piece]) -> Options:
    index = defaultdict(list)
    nameless = {piece.cents for piece in pieces if piece.party is None}
    for number, claim in enumerate(claims):
        index[claim.cents, claim.party].append(number)
        if claim.party is not None and claim.cents in nameless:
            index[claim.cents, None].append(number)
    return {
        number: [(c,) for c in index.get((piece.cents, piece.party), ()) if piece.admits(claims[c])]
        for number, piece in enumerate(pieces)
        if piece.items == 1
    }


def _batch_options(claims: list[Expectation], free: list[int], pieces: list[Piece], budget: Budget) -> Options:
    options, dates = Options(), [claims[c].date for c in free]
    for number, piece in enumerate(pieces):
        if piece.items > 1:
            near = free[bisect_left(dates, piece.first) : bisect_right(dates, piece.last)]
            pool = [c for c in near if piece.admits(claims[c]) and abs(claims[c].cents) < abs(piece.cents)]
            sets = subsets([claims[c].cents for c in pool], piece.items, piece.cents, budget)
            options[number] = [tuple(pool[at] for at in found) for found in sets]
    return options


def subsets(amounts: Sequence[int], size: int, total: int, budget: Budget) -> Iterator[tuple[int, ...]]:
    """The positions of each `size` amounts that add up to `total`. The last two are looked up, not searched for."""
    tails = defaultdict[int, list[tuple[int, ...]]](list)
    for tail in combinations(range(len(amounts)), min(size, 2)):
        tails[amounts[tail[0]] + amounts[tail[1]] if size > 1 else amounts[tail[0]]].append(tail)
    budget.spend(len(tails))
    for head in combinations(range(len(amounts)), max(size - 2, 0)):
        for tail in tails.get(total - sum(map(amounts.__getitem__, head)), ()):
            budget.spend()
            if not head or head[-1] < tail[0]:
                yield head + tail


def _clusters(options: Options) -> list[list[int]]:
    """Pieces that compete for claims, directly or through others."""
    users = defaultdict(list)
    for piece, found in options.items():
        for option in found:
            for claim in option:
                users[claim].append(piece)
    clusters, seen = [], set()
    for first in options:
        if first not in seen:
            seen.add(first)
            cluster = [first]
            for piece in cluster:
                for rival in (r for option in options[piece] for claim in option for r in users.pop(claim, ())):
                    if rival not in seen:
                        seen.add(rival)
                        cluster.append(rival)
            clusters.append(sorted(cluster))
    return clusters


def _fills(cluster: list[int], options: Options) -> bool:
    """Whether each piece in turn can take its first free option. If not, only a search can tell."""
    used = set[int]()
    for piece in cluster:
        if (option := next((o for o in options[piece] if used.isdisjoint(o)), None)) is None:
            return False
        used.update(option)
    return True


class _Search:
    """Over one cluster, with sets of claims as bit masks. Of identical vouchers, the earlier is always used first."""

    def __init__(
        self,
        pieces: list[tuple[Piece, list[tuple[int, ...]]]],
        claims: dict[int, Expectation],
        likeness: Callable[[str], object],
    ) -> None:
        bits, before, latest = {c: 1 << n for n, c in enumerate(claims)}, {}, dict[object, int]()
        for number, claim in claims.items():
            key = claim.place, likeness(claim.owner)
            before[number], latest[key] = latest.get(key, 0), bits[number]
        self._claims = {bits[number]: claim for number, claim in claims.items()}
        self._pieces = [
            (piece, [(sum(bits[c] for c in option), sum(before[c] for c in option)) for option in found])
            for piece, found in sorted(pieces, key=lambda pair: pair[0].last)
        ]

    def leftovers(self, budget: Budget) -> Discrepancy:
        return next(found for most in range(len(self._pieces) + 1) if (found := self._leaving(most, budget)))

    def _leaving(self, most: int, budget: Budget) -> Discrepancy:
        """What is left by each matching that leaves at most so many pieces."""
        sizes = sorted((piece.items for piece, _ in self._pieces), reverse=True)
        spare, wanted = len(self._claims) - sum(sizes[most:]), [0]  # Claims that may be left; those still in demand.
        for _, options in reversed(self._pieces[1:]):
            wanted.append(wanted[-1])
            for mask, _ in options:
                wanted[-1] |= mask
        states: set[tuple[int, tuple[int, ...]]] = {(0, ())}
        for number, (_, options) in enumerate(self._pieces):
            budget.spend(len(states) * (len(options) + 1))
            following = {(used, (*left, number)) for used, left in states if len(left) < most}
            for used, left in states:
                following |= {(used | m, left) for m, first in options if not used & m and not first & ~(used | m)}
            later = wanted.pop()
            states = {state for state in following if len(self._claims) - (state[0] | later).bit_count() <= spare}
        return [
            frozenset([*(self._pieces[n][0] for n in left), *(c for bit, c in self._claims.items() if not used & bit)])
            for used, left in sorted(states)
        ]
