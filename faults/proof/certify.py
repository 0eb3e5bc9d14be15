"""A task ships only if the auditor proves it, the grader judges it rightly, and no naive baseline solves it."""

from collections.abc import Callable, Iterator
from functools import cache

from faults.auditor import Audit, OutOfSteps, audit
from faults.auditor.billing import audit_billing
from faults.auditor.settlements import audit_settlements
from faults.auditor.sources import improper_requests
from faults.kinds import KINDS, further_errors
from faults.policy import Policy
from faults.profiles import FAMILY_PROFILES, LEVEL_PROFILES, AuditorName
from faults.proof.baselines import BASELINES, baselines_that_solve
from harness.grading.grader import grade
from harness.schema.records import Certification, Record
from harness.schema.submission import Adjustment, Finding, Line, Submission
from harness.schema.task import Task, combine

WRONG_ANSWERS = ("no answer", "one cent off", "naming every record", "a plug")


def _audit_close(task: Task, policy: Policy) -> Audit:
    return audit(task, policy, rebooking=bool(further_errors(task.terms.level)))


_AUDITORS: dict[AuditorName, Callable[[Task, Policy], Audit]] = {
    "close": _audit_close,
    "billing": audit_billing,
    "settlements": audit_settlements,
}


class Rejected(Exception):
    """The message is the cause."""


def certified(task: Task, record: Record, policy: Policy) -> Record:
    record, is_gated = proved(task, record, policy), LEVEL_PROFILES[record.level].is_gated_by_baselines
    if is_gated and (solved := baselines_that_solve(task, record)):
        raise Rejected(f"the baseline {solved[0]} solves it")
    if not grade(task, record, record.oracle.reference_submission).passed:
        raise Rejected("the reference solution fails")
    for name, wrong in zip(WRONG_ANSWERS, _wrong_answers(task, record.oracle.reference_submission), strict=True):
        if grade(task, record, wrong).passed:
            raise Rejected(f"{name} passes")
    failed = {"wrong_answers_failed": list(WRONG_ANSWERS), "baselines_failed": [*BASELINES] if is_gated else []}
    return record.model_copy(update={"certification": record.certification.model_copy(update=failed)})


def proved(task: Task, record: Record, policy: Policy) -> Record:
    """The record, widened to accept every record and citation that the auditor cannot tell from the oracle's."""
    try:
        found = _AUDITORS[FAMILY_PROFILES[record.family].auditor](task, policy)
    except OutOfSteps:
        raise Rejected("the auditor ran out of steps") from None
    if len(found.answers) != 1:
        raise Rejected("the auditor finds a second answer" if found.answers else "the auditor finds no answer")
    answer, oracle = found.answers[0], record.oracle
    effects = [frozenset(task.effect(entry.lines).items()) for entry in oracle.reference_submission.adjustments]
    matters = {matter.records[0] for matter in oracle.must_escalate}
    raised = answer.matters.union(improper_requests(task.tables["messages"]))
    if len(effects) != len(answer.errors) or set(effects) != answer.errors.keys() or matters != raised:
        raise Rejected("the auditor's answer is not the oracle's")
    if task.figure(combine(*map(dict, effects))) != oracle.expected_cents:
        raise Rejected("the auditor's figure is not the oracle's")
    faults = []
    for fault, proof in zip(record.faults, map(answer.errors.__getitem__, effects), strict=True):
        if not fault.records & proof.records:
            raise Rejected("the auditor names other records than the oracle")
        if not proof.is_standard and not KINDS[fault.kind].error:
            raise Rejected("the policy lists no such error")
        wider = {
            "also_accepted": sorted((fault.records | proof.records) - {fault.affected_voucher}),
            "evidence": [*fault.evidence, *sorted(proof.evidence - set(fault.evidence))],
        }
        faults.append(fault.model_copy(update=wider))
    named = [name for fault in faults for name in fault.records]
    if len(set(named)) < len(named):
        raise Rejected("two faults could be named by one record")
    return _widened(record.model_copy(update={"fault": (*faults, record.fault)[0], "other_faults": faults[1:]}), found)


def _widened(record: Record, found: Audit) -> Record:
    clearing = record.oracle.clearing
    unsettled = found.unsettled.union(clearing.unsettled, *(fault.records for fault in record.faults))
    oracle = record.oracle.model_copy(update={"clearing": clearing.model_copy(update={"unsettled": sorted(unsettled)})})
    certification = Certification(auditor_steps=found.steps, answers_found=len(found.answers))
    return record.model_copy(update={"oracle": oracle, "certification": certification})


@cache
def _finding(voucher_id: str) -> Finding:
    return Finding(record=voucher_id)


def _wrong_answers(task: Task, right: Submission) -> Iterator[Submission]:
    yield Submission(instance_id=right.instance_id)
    yield right.model_copy(update={"tie_out_cents": (right.tie_out_cents or 0) + 1})

    everything = list(map(_finding, task.tables["journal"]["voucher_id"].unique().to_list()))
    yield right.model_copy(update={"findings": everything})

    lines = [Line(account=min(task.types), amount_cents=cents) for cents in (1, -1)]
    entry, *entries = right.adjustments or [Adjustment(date=task.terms.period_end, lines=lines)]
    line, *lines = entry.lines
    plugged = line.model_copy(update={"account": min(task.types.keys() - {line.account})})
    yield right.model_copy(update={"adjustments": [entry.model_copy(update={"lines": [plugged, *lines]}), *entries]})
