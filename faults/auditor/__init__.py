"""The blind auditor: given a task and its policy's parameters, finds every answer that the policy allows.

It imports nothing of the injector, so that one mistake cannot be made on both sides. It matches what can be matched,
lists every error that would clear some of what is left, and searches for the fewest errors that clear all of it.
"""

from collections import defaultdict
from dataclasses import dataclass

from faults.auditor.explaining import Explanation, explanations
from faults.auditor.ledger import Ledger
from faults.auditor.matching import Budget, OutOfSteps, match
from faults.auditor.reading import read
from faults.auditor.repairs import Effect, Repair, RepairSearch
from faults.auditor.sources import Sources
from faults.policy import Policy
from faults.profiles import LEVEL_PROFILES
from harness.schema.task import Task

__all__ = ["STEP_BUDGET", "Answer", "Audit", "OutOfSteps", "Proof", "audit"]

STEP_BUDGET = 200_000


@dataclass(frozen=True)
class Proof:
    records: frozenset[str]  # Naming any of these is right.
    evidence: frozenset[str]
    is_standard: bool = True


@dataclass(frozen=True)
class Answer:
    errors: dict[Effect, Proof]  # By the effect of each correction.
    matters: frozenset[str]  # To be escalated.


@dataclass(frozen=True)
class Audit:
    answers: list[Answer]
    unsettled: frozenset[str]  # The records that some right matching of the bank leaves over.
    steps: int

    @property
    def is_clean(self) -> bool:
        return self.answers == [Answer({}, frozenset())]


def audit(task: Task, policy: Policy, steps: int = STEP_BUDGET, *, rebooking: bool = False) -> Audit:
    """`rebooking` is for a policy that lists further errors. Not told which, it tries any in a voucher's lines."""
    budget, (ledger, sources) = Budget(steps), read(task, policy)
    found, search = explained(ledger, sources, budget, rebooking=rebooking)
    alike = defaultdict[object, list[Repair]](list)
    for repairs in found:
        alike[frozenset((r.effect, r.records if r.escalates else None) for r in repairs)] += repairs
    answers = [_answer(repairs, ledger, sources) for repairs in alike.values()]
    return Audit(answers, search.unsettled, steps - budget.left)


def explained(
    ledger: Ledger, sources: Sources, budget: Budget, *, rebooking: bool = False
) -> tuple[list[Explanation], RepairSearch]:
    matching = match(ledger.claims, sources.pieces, ledger.likeness, budget)
    search = RepairSearch(ledger, matching, budget, rebooking=rebooking)
    discrepancies = matching.troubles + [[frozenset([voucher_id])] for voucher_id in ledger.miscoded]
    return explanations(discrepancies, search, LEVEL_PROFILES[ledger.task.terms.level].most_errors, budget), search


def _answer(repairs: list[Repair], ledger: Ledger, sources: Sources) -> Answer:
    alike, matters = defaultdict(list), set(sources.unapproved)
    for repair in repairs:
        if repair.escalates:
            matters |= repair.records
        else:
            alike[repair.effect].append(repair)
    return Answer({effect: _proof(each, ledger, sources) for effect, each in alike.items()}, frozenset(matters))


def _proof(repairs: list[Repair], ledger: Ledger, sources: Sources) -> Proof:
    """Of repairs that have one effect."""
    records = frozenset(name for repair in repairs for name in repair.records)
    vouchers = (ledger.entries[name] for name in records & ledger.entries.keys())
    own = (sources.could_answer(expectation) for voucher in vouchers for expectation in ledger.claims_of(voucher))
    evidence = frozenset[str]().union(*(repair.evidence for repair in repairs), *own)
    return Proof(records, evidence, not all(repair.rebooks for repair in repairs))
