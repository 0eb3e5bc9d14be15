"""Finds the targets of the linked families, and makes and certifies their tasks."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple

import polars as pl

from faults.auditor import OutOfSteps
from faults.auditor.billing import units_due
from faults.auditor.settlements import audit_settlements
from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injector.drafting import Unsuitable
from faults.injector.inject import task_id
from faults.injector.linked_kinds import BILLING, CROSS_TOOL, LINKED_KINDS
from faults.injector.targets import FaultTarget
from faults.linked import billing, settlement
from faults.months.month import Month
from faults.policy import CREDIT_NOTE, Policy
from faults.proof.certify import Rejected, certified
from faults.randomness import KeyedRandom
from harness.close.claims import billed
from harness.grading.grader import grade
from harness.schema.records import Record
from harness.schema.submission import Correction, Submission
from harness.schema.task import Task

WRONG_CLAIMS = ("the claim left as it is", "changing the service record")
_Injector = Callable[[MonthWithEvidence, FaultTarget, str, Random], tuple[Task, Record]]


class _Maker(NamedTuple):
    """The code behind one linked family."""

    injectors: Callable[[Month], list[_Injector]]  # Tried in turn.
    further_proof: Callable[[Task, Record, Policy], dict[str, list[str]]]  # Gives fields of the certification.


def linked_targets(month: Month, chance: KeyedRandom) -> dict[str, list[str]]:
    return billing.targets(month) | settlement.targets(month, chance.generator(*month.name, "settlements"))


def linked_task(scene: MonthWithEvidence, site: FaultTarget, chance: KeyedRandom) -> tuple[Task, Record]:
    """Raises Rejected."""
    instance_id, maker = task_id(scene.month, site, chance), _MAKERS[LINKED_KINDS[site.kind].family]
    for inject in maker.injectors(scene.month):
        try:
            task, record = inject(scene, site, instance_id, chance.generator(instance_id, "faults"))
            return task, _certified(task, record, scene.policy)
        except (Unsuitable, Rejected) as error:
            cause = str(error)
    raise Rejected(cause)


def _settlement_injectors(month: Month) -> list[_Injector]:
    return [partial(settlement.inject, netted=netted) for netted in settlement.nettings(month)]


def _certified(task: Task, record: Record, policy: Policy) -> Record:
    record = certified(task, record, policy)
    more = _MAKERS[record.family].further_proof(task, record, policy)
    return record.model_copy(update={"certification": record.certification.model_copy(update=more)})


def _claims_proved(task: Task, record: Record, policy: Policy) -> dict[str, list[str]]:
    right = record.oracle.reference_submission
    if billed(task, right.corrections) != units_due(task):
        raise Rejected("the auditor's claims are not the oracle's")
    failed = list(record.certification.wrong_answers_failed)
    for name, wrong in _wrong_claims(task, right):
        if grade(task, record, wrong).passed:
            raise Rejected(f"{name} passes")
        failed.append(name)
    return {"wrong_answers_failed": failed}


def _wrong_claims(task: Task, right: Submission) -> Iterator[tuple[str, Submission]]:
    if right.corrections:
        yield WRONG_CLAIMS[0], right.model_copy(update={"corrections": []})
    bent = Correction(record=task.tables["services"]["service_id"][0], units=0)
    yield WRONG_CLAIMS[1], right.model_copy(update={"corrections": [bent]})


def _sources_proved(task: Task, record: Record, policy: Policy) -> dict[str, list[str]]:
    """Without the invoice's messages, its credit note or its bank line, the auditor must miss the correction.

    Only those records go, so that the rest of the month still agrees and the auditor has its best chance.
    """
    (entry,) = record.oracle.reference_submission.adjustments
    fix, proof = frozenset(task.effect(entry.lines).items()), record.fault.evidence
    gone = {
        "messages": pl.col("message_id").is_in(proof),
        "documents": pl.col("document_id").is_in(proof) & (pl.col("kind") == CREDIT_NOTE),
        "bank_lines": pl.col("line_id").is_in(proof),
    }
    for source, lost in gone.items():
        try:
            found = audit_settlements(Task({**task.tables, source: task.tables[source].filter(~lost)}), policy)
        except OutOfSteps:
            raise Rejected("the auditor ran out of steps") from None
        if any(fix in answer.errors for answer in found.answers):
            raise Rejected(f"it can be solved without its {source}")
    return {"sources_needed": list(gone)}


_MAKERS = {
    BILLING: _Maker(lambda month: [billing.inject], _claims_proved),
    CROSS_TOOL: _Maker(_settlement_injectors, _sources_proved),
}
