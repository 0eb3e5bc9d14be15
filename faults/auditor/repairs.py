"""Tests each possible error against what the matching left over. One that clears some of it, and adds none, stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from faults.auditor.hypotheses import omitted, paid_twice, reassigned, rebooked, rewritten
from faults.auditor.items import Expectation, Item, OnAccount, Piece
from faults.auditor.ledger import BookedVoucher, Ledger
from faults.auditor.matching import Budget, Matching, subsets
from faults.profiles import LEVEL_PROFILES
from harness.schema.tables import RULE_SCOPES
from harness.schema.task import Balances

Effect = frozenset[tuple[tuple[str, str | None], int]]  # The items of Balances.


class Repair(NamedTuple):
    clears: frozenset[Item]
    effect: Effect
    records: frozenset[str]
    evidence: frozenset[str]
    voucher_id: str | None = None
    escalates: bool = False
    rebooks: bool = False  # Whether it is none of the standard errors.


class RepairSearch:
    def __init__(self, ledger: Ledger, matching: Matching, budget: Budget, *, rebooking: bool = False) -> None:
        self._ledger, self._anonymous, self._budget, self._rebooking = ledger, matching.anonymous, budget, rebooking
        left = {item for trouble in matching.troubles for items in trouble for item in items}
        self._claims = {item for item in left if isinstance(item, Expectation)}
        self._pieces = [item for item in left if isinstance(item, Piece)]
        self._entries = {(a, party): name for name, a, party, _ in ledger.task.tables["subledger"].rows()}
        self.covered, self.untied = ledger.task.subledger_accounts, ledger.task.untied

    @cached_property
    def unsettled(self) -> frozenset[str]:
        owners = {claim.owner for claim in self._claims if isinstance(claim.place, OnAccount)}
        lines = {piece.records[0] for piece in self._pieces if isinstance(piece.place, OnAccount)}
        alike = (self._alike(self._ledger.entries[owner]) for owner in owners & self._ledger.entries.keys())
        return frozenset(owners | lines).union(*alike)

    @cached_property
    def clearing(self) -> dict[Item, list[Repair]]:
        found = defaultdict(list)
        for repair in set(self._repairs()):
            for item in repair.clears:
                found[item].append(repair)
        return found

    def unseen(self, untied: Balances) -> Iterator[Repair]:
        """Changes of party that no bank line or document would show, towards a party whose balance does not tie."""
        amounts = {abs(cents) for cents in untied.values()}
        for entry in self._ledger.entries.values():
            if entry.date <= self._ledger.end and any(
                (a, p) in untied and abs(c) in amounts for a, p, c in entry.lines
            ):
                for new in (new for _, party in untied for new in reassigned(entry, self._ledger, party)):
                    yield from (r for r in self._tested(entry, new, self._alike(entry)) if not r.clears)

    def _repairs(self) -> Iterator[Repair]:
        ledger = self._ledger
        for voucher_id in {claim.owner for claim in self._claims} & ledger.entries.keys() | set(ledger.miscoded):
            entry = ledger.entries[voucher_id]
            standard = list(self._standard(entry))
            yield from standard
            if self._rebooking and entry.date <= ledger.end:
                yield from self._further(entry, {repair.clears for repair in standard})
        for piece in self._pieces:
            for new in omitted(piece, ledger):
                yield from self._tested(None, new, frozenset())
            if isinstance(piece.place, OnAccount):
                yield from self._from_the_bank(piece, piece.place)

    def _standard(self, entry: BookedVoucher) -> Iterator[Repair]:
        ledger = self._ledger
        names, sources = self._alike(entry), _sources(ledger.claims_of(entry))
        for new in rewritten(entry, ledger, self._pieces, {party for _, party in self.untied}):
            if _sources(ledger.claims_of(new)) == sources:
                yield from self._tested(entry, new, names)
        copies = frozenset(twin.voucher_id for twin in ledger.twins(entry, ledger.policy.repeat_days))
        if len(copies) > 1 and entry.date <= ledger.end:
            for instead in (None, *paid_twice(entry, ledger)):
                yield from (r._replace(evidence=r.evidence | copies) for r in self._tested(entry, instead, copies))

    def _further(self, entry: BookedVoucher, explained: set[frozenset[Item]]) -> Iterator[Repair]:
        """Any other error in the voucher's lines, where no standard one clears the same."""
        for new in rebooked(entry, self._ledger, self._pieces):
            found = self._tested(entry, new, self._alike(entry))
            yield from (repair._replace(rebooks=True) for repair in found if repair.clears not in explained)

    def _from_the_bank(self, piece: Piece, place: OnAccount) -> Iterator[Repair]:
        """A returned receipt is reversed. A line from a party that no rule knows is escalated."""
        ledger, line = self._ledger, frozenset(piece.records)
        if place.kind == "return":
            receipt = OnAccount(place.account, None), piece.party, -piece.cents
            for claim in ledger.claims:
                if (claim.place, claim.party, claim.cents) == receipt and (entry := ledger.entries.get(claim.owner)):
                    names = line | {claim.owner}
                    if claim.date <= piece.last:
                        yield Repair(frozenset([piece]), self._effect(entry, None), names, names)
        is_single = not place.kind and piece.items == 1
        is_known = any((piece.party, scope) in ledger.rulebook.rules for scope in RULE_SCOPES)
        if is_single and LEVEL_PROFILES[ledger.task.terms.level].has_escalations and not is_known:
            yield Repair(frozenset([piece]), frozenset(), line, line, escalates=True)

    def _tested(self, old: BookedVoucher | None, new: BookedVoucher | None, names: frozenset[str]) -> Iterator[Repair]:
        """`names` is empty for a missing voucher, which is named by its evidence."""
        self._budget.spend()
        ledger = self._ledger
        before = ledger.claims_of(old) if old else []
        after = ledger.claims_of(new) if new else []
        if new and ledger.ruling(new).is_miscoded:
            return
        broken: list[Item] = [old.voucher_id] if old and old.voucher_id in ledger.miscoded else []
        rules = ledger.ruling(new).allowed if new else {}
        cited = {rules[account] for account in new.net if account in rules} if new and (broken or not old) else set()
        cited.update(ledger.ruling(old).allowed.values() if old and broken else ())
        for removed, added in self._changes(before, after):
            if not self._claims.issuperset(removed):
                continue
            for answers in product(*map(self._answers, added)):
                items = [*removed, *broken, *(item for answer in answers for item in answer)]
                if len(set(items)) == len(items):
                    pieces = [item for item in items if isinstance(item, Piece)]
                    records = frozenset(name for piece in pieces for name in piece.records)
                    effect = self._effect(old, new)
                    support = {name for piece in pieces for name in piece.support}
                    support |= {self._entries[key] for key, _ in effect if key in self._entries}
                    absent = not old or old.date > ledger.end  # From the month, that is.
                    named = names | records if absent else names
                    yield Repair(frozenset(items), effect, named, records | cited | support, old and old.voucher_id)

    def _changes(
        self, before: list[Expectation], after: list[Expectation]
    ) -> Iterator[tuple[list[Expectation], list[Expectation]]]:
        """The claims that go and that come. One whose piece names no party may also change its party unnoticed."""
        removed, added = [c for c in before if c not in after], [c for c in after if c not in before]
        yield removed, added
        for old, new in product(removed, added):
            if old in self._anonymous and old._replace(party=new.party) == new:
                yield [c for c in removed if c != old], [c for c in added if c != new]

    def _answers(self, claim: Expectation) -> list[tuple[Item, ...]]:
        """Each unmatched piece that the claim would answer, with the other unmatched claims of its batch."""
        found: list[tuple[Item, ...]] = []
        for piece in self._pieces:
            if piece.items == 1:
                found += [(piece,)] if piece.cents == claim.cents and piece.admits(claim) else []
            elif piece.admits(claim):
                mates = [other for other in self._claims if other.owner != claim.owner and piece.admits(other)]
                sets = subsets([mate.cents for mate in mates], piece.items - 1, piece.cents - claim.cents, self._budget)
                found += [(piece, *(mates[at] for at in chosen)) for chosen in sets]
        return found

    def _effect(self, old: BookedVoucher | None, new: BookedVoucher | None) -> Effect:
        signed = ((sign, e) for sign, e in ((-1, old), (1, new)) if e and e.date <= self._ledger.end)
        return frozenset(self._ledger.task.net((a, p, s * c) for s, e in signed for a, p, c in e.lines).items())

    def _alike(self, entry: BookedVoucher) -> frozenset[str]:
        return frozenset(twin.voucher_id for twin in self._ledger.twins(entry, 0) if twin.reference == entry.reference)


def _sources(claims: Iterable[Expectation]) -> list[type]:
    return [type(claim.place) for claim in claims]
