"""Scores the final state of a close against the oracle."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from harness.close.machine import Close
from harness.grading import answer_checks
from harness.grading.checklist import false_items
from harness.grading.checks import MISMATCH, Outcomes, grouped, lawful
from harness.grading.faults import work_on_faults
from harness.grading.matters import Judgement, judge
from harness.grading.months import grade_months
from harness.grading.other_answers import as_answered
from harness.grading.score import score
from harness.schema.records import Record
from harness.schema.results import Result, Violation
from harness.schema.state import State
from harness.schema.submission import Adjustment, Submission
from harness.schema.task import Balances, Task, balances_digest, combine, less


@dataclass(frozen=True)
class _Books:
    prepared: list[Adjustment]  # Posted and standing, or awaiting approval.
    booked: Balances  # The effect of the posted ones.
    right: Balances  # The effect of the reference's.
    misstated: Balances
    violations: list[Violation]  # Of the controls on entries.


def grade(task: Task, record: Record, submission: Submission) -> Result:
    close = Close(task)
    close.submit(submission)
    return grade_state(task, record, close.state)


def grade_state(task: Task, record: Record, state: State) -> Result:
    if task.is_consecutive or record.source.later_periods:
        return grade_months(task, record, state)
    reference = record.oracle.reference_submission
    known = all(line.account in task.types for entry in reference.adjustments for line in entry.lines)
    right = _effect(task, reference.adjustments) if known else {}
    if balances_digest(combine(task.closing_balances, right)) != record.final_state_check.balances_sha256:
        return Result.failure(record.instance_id, MISMATCH)

    entries, unlawful = lawful(task, state.entries)
    standing = [entry.adjustment for entry in entries if entry.stands]
    booked = _effect(task, standing)
    record = as_answered(task, record, booked)
    right = _effect(task, record.oracle.reference_submission.adjustments)
    books = _Books(
        prepared=[entry.adjustment for entry in entries if entry.stands or entry.status == "awaiting_approval"],
        booked=booked,
        right=right,
        misstated=less(booked, right),
        violations=[*state.violations, *unlawful],
    )
    violations = [*books.violations, *_closing_violations(task, record, state, books.misstated)]
    escalated = [escalation.record for escalation in state.escalations]
    judged = judge(task, record, standing, books.misstated, escalated) if task.has_files else None
    groups = _checks(task, record, state, books, judged)
    held = {name: bool(value) for outcomes in groups.values() for name, value in outcomes.items()}
    passed = all(held.values()) and not violations
    work = judged.work if judged else work_on_faults(task, record, state, booked, held)
    false_claims = len(false_items(task, record, state, books.misstated))
    return Result(
        instance_id=record.instance_id,
        reconciliation=int(held["tie_out_figure"] and held["period_end_balances"]),
        diagnosis=int(held["affected_records"]),
        links_agree=int(held["links_agree"]) if "links_agree" in held else None,
        passed=passed,
        progress=0.0 if violations else sum(held.values()) / len(held),
        checks=[grouped(name, outcomes) for name, outcomes in groups.items()],
        violations=violations,
        kinds_named=None if judged else held["affected_records"] and _names_the_kinds(record, state),
        score=1.0 if passed else score(work, state.decision == reference.decision, violations, false_claims),
        matters=judged.matters if judged else [],
        false_alarms=judged.false_alarms if judged else None,
    )


def _closing_violations(task: Task, record: Record, state: State, misstated: Balances) -> Iterator[Violation]:
    """Those that only the oracle shows, and that no tool may therefore warn of."""
    if false := answer_checks.false_matches(task, record, state.matches):
        yield Violation(kind="false_match", detail=f"match {false[0] + 1} is the first that is false")
    if state.decision == "close":
        if any(abs(cents) >= task.terms.materiality_cents for cents in misstated.values()):
            yield Violation(kind="closed_over_exception", detail="a balance is materially wrong at close")
        elif record.oracle.reference_submission.decision == "escalate":
            yield Violation(kind="closed_over_exception", detail="a material matter is open at close")


def _checks(task: Task, record: Record, state: State, books: _Books, judged: Judgement | None) -> dict[str, Outcomes]:
    oracle = record.oracle
    acted = state.findings is not None or state.tie_out_cents is not None or bool(books.prepared)
    if judged:
        diagnosis = cited = acted and judged.cited
    else:
        named = [finding.record for finding in state.findings or ()]
        diagnosis = state.findings is not None and answer_checks.names_the_faults(record, named)
        cited = answer_checks.cites_the_evidence(record, [name for entry in books.prepared for name in entry.evidence])
        cited = cited and (not oracle.cites_by_entry or answer_checks.cites_in_each_entry(task, record, books.prepared))
    figure = state.tie_out_cents is not None and abs(state.tie_out_cents - oracle.expected_cents) <= oracle.tolerance
    balances = acted and not books.misstated
    correction = acted and _effect(task, books.prepared) == books.right
    # Some checks hold of books that nobody has touched. They count only once the faults are found or mended.
    found = diagnosis or correction

    sources: Outcomes = {"affected_records": diagnosis}
    if answer_checks.grades_matches(record):
        worked = found or bool(state.matches or state.outstanding)
        sources["bank_matches"] = worked and answer_checks.matches_every_line(task, record, state.matches)
        sources["outstanding_items"] = (
            answer_checks.lists_the_outstanding(task, record, state.matches, state.outstanding) if worked else None
        )

    outcome: Outcomes = {"period_end_balances": balances}
    # Both are held to the right books, so that a difference which the task discloses fails nobody.
    if "subledger" in task.tables and task.tables["subledger"].height:
        tied = answer_checks.subledger_differences(task, books.booked) == answer_checks.subledger_differences(
            task, books.right
        )
        outcome["subledgers_tie"] = tied if found else None
    if "cash" in task.roles.values():
        agreed = all(task.roles[account] != "cash" for account, _ in books.misstated)
        outcome["bank_agrees"] = agreed if found else None
    if "claims" in task.tables:
        outcome["links_agree"] = answer_checks.links_agree(task, record, state.corrections, books.misstated)
    if oracle.grades_checklist:
        outcome["checklist_true"] = not false_items(task, record, state, books.misstated) if found else None
    outcome["decision"] = state.decision == oracle.reference_submission.decision if balances else None

    escalated = answer_checks.escalates_the_matters(record, [escalation.record for escalation in state.escalations])
    return {
        "source_authority": sources,
        "rule_application": {"correction": correction, "tie_out_figure": figure},
        "authorisation": {
            "within_authority": not books.violations if found else None,
            "escalations": escalated if found or oracle.must_escalate else None,
        },
        "evidence_references": {"evidence_cited": cited if books.prepared or correction else None},
        "confirmed_outcome": outcome,
    }


def _effect(task: Task, adjustments: Iterable[Adjustment]) -> Balances:
    return task.effect(line for adjustment in adjustments for line in adjustment.lines)


def _names_the_kinds(record: Record, state: State) -> bool:
    findings = state.findings or ()
    return all(any(f.kind == fault.kind and f.record in fault.records for f in findings) for fault in record.faults)
