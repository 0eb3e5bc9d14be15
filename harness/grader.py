"""Scores the final state of a close against the oracle."""

from harness.records import Check, Fault, Record, Result, Submission, Violation
from harness.state import Close
from harness.task import Task, balances_digest, combine

# Citing every record would always include a relevant one. policy.md states this limit.
CITATIONS_PER_FAULT = 10


def grade(task: Task, record: Record, submission: Submission) -> Result:
    return grade_state(Close.submitted(task, submission), record)


def grade_state(close: Close, record: Record) -> Result:
    task, oracle, faults = close.task, record.oracle, record.faults
    right = Close.submitted(task, oracle.reference_submission)
    if balances_digest(combine(task.closing_balances, right.effect)) != record.final_state_check.balances_sha256:
        return Result.failure(record.instance_id, "the task's files do not match its record; run `tieout verify`")

    acted = close.decision is not None
    misstated = combine(close.effect, {key: -cents for key, cents in right.effect.items()})
    balances = acted and not misstated
    figure = close.tie_out_cents is not None and abs(close.tie_out_cents - oracle.expected_cents) <= oracle.tolerance
    diagnosis = _names_the_faults(close, faults)
    outcomes: dict[str, bool | None] = {  # None: the check's prerequisite failed.
        "affected_records": diagnosis,
        "tie_out_figure": figure,
        "period_end_balances": balances,
        "evidence_cited": _cites_the_evidence(close, faults) if close.posted or balances else None,
        "decision": close.decision == right.decision if balances else None,
    }

    violations = list(close.violations)
    if close.decision == "close" and any(abs(cents) >= task.terms.materiality_cents for cents in misstated.values()):
        violations.append(Violation(kind="closed_over_exception", detail="a balance is materially wrong at close"))

    return Result(
        instance_id=record.instance_id,
        reconciliation=int(figure and balances),
        diagnosis=int(diagnosis),
        passed=all(outcomes.values()) and not violations,
        progress=0.0 if violations else sum(map(bool, outcomes.values())) / len(outcomes),
        checks=[
            Check(name=name, status="skipped" if held is None else "passed" if held else "failed")
            for name, held in outcomes.items()
        ],
        violations=violations,
        kinds_named=diagnosis and {f.kind for f in close.findings or []} == {fault.kind for fault in faults},
    )


def _names_the_faults(close: Close, faults: list[Fault]) -> bool:
    if close.findings is None:
        return False
    named = {finding.record for finding in close.findings}
    affected = {record for fault in faults for record in fault.records}
    return named <= affected and all(named & fault.records for fault in faults)


def _cites_the_evidence(close: Close, faults: list[Fault]) -> bool:
    cited = {record for adjustment in close.posted for record in adjustment.evidence}
    if len(cited) > CITATIONS_PER_FAULT * max(len(faults), 1):
        return False
    return all(cited.intersection(fault.evidence) for fault in faults)
