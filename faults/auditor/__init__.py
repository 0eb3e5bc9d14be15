"""The blind auditor: given a task and its policy's parameters, finds every answer that the policy allows.

It shares no code with the injector, so that one mistake cannot be made on both sides. It matches what can be matched,
lists every error that would clear some of what is left, and searches for the fewest errors that clear all of it.
"""

from collections import defaultdict
from dataclasses import dataclass

from faults.auditor.explaining import explanations
from faults.auditor.ledger import Ledger
from faults.auditor.matching import Budget, OutOfSteps, match
from faults.auditor.reading import read
from faults.auditor.repairs import Effect, Repair, Workshop
from faults.auditor.sources import Sources
from faults.policy import MOST_ERRORS, Policy
from harness.task import Task

__all__ = ["STEP_BUDGET", "Answer", "Audit", "OutOfSteps", "Proof", "audit"]

STEP_BUDGET = 200_000


@dataclass(frozen=True)
class Proof:
    records: frozenset[str]  # Naming any of these is right.
    evidence: frozenset[str]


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


def audit(task: Task, policy: Policy, steps: int = STEP_BUDGET) -> Audit:
    budget, (ledger, sources) = Budget(steps), read(task, policy)
    matching = match(ledger.claims, sources.pieces, ledger.likeness, budget)
    workshop = Workshop(ledger, matching, budget)
    troubles = matching.troubles + [[frozenset([voucher])] for voucher in ledger.miscoded]

    alike = defaultdict[object, list[Repair]](list)
    for repairs in explanations(troubles, workshop, MOST_ERRORS[task.terms.level], budget):
        alike[frozenset((r.effect, r.records if r.escalates else None) for r in repairs)] += repairs
    answers = [_answer(repairs, ledger, sources) for repairs in alike.values()]
    return Audit(answers, workshop.unsettled, steps - budget.left)


def _answer(repairs: list[Repair], ledger: Ledger, sources: Sources) -> Answer:
    errors: dict[Effect, Proof] = {}
    for repair in repairs:
        if not repair.escalates:
            known = errors.get(repair.effect, Proof(frozenset(), frozenset()))
            errors[repair.effect] = Proof(known.records | repair.records, known.evidence | repair.evidence)
    for effect, proof in errors.items():
        claims = (c for name in proof.records & ledger.entries.keys() for c in ledger.claims_of(ledger.entries[name]))
        errors[effect] = Proof(proof.records, proof.evidence.union(*map(sources.could_answer, claims)))
    return Answer(
        errors, frozenset(sources.unapproved).union(*(repair.records for repair in repairs if repair.escalates))
    )
