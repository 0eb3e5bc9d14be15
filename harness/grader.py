"""Scores the final state of a close against the oracle."""

from harness.records import Record
from harness.results import Check, Result, Violation
from harness.state import Close
from harness.submission import Submission
from harness.task import Task, balances_digest, combine
from harness.truth import cites_the_evidence, names_the_faults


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
    diagnosis = close.findings is not None and names_the_faults(record, [f.record for f in close.findings])
    cited = [source for adjustment in close.posted for source in adjustment.evidence]
    outcomes: dict[str, bool | None] = {  # None: the check's prerequisite failed.
        "affected_records": diagnosis,
        "tie_out_figure": figure,
        "period_end_balances": balances,
        "evidence_cited": cites_the_evidence(record, cited) if close.posted or balances else None,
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
