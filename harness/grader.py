"""Scores the final state of a close against the oracle."""

from collections.abc import Iterable, Mapping

from harness import truth
from harness.close import Close
from harness.controls import breaches
from harness.records import Record
from harness.results import Check, Result, Status, Violation
from harness.state import Entry, State
from harness.submission import Adjustment, Submission
from harness.task import Balances, Task, balances_digest, combine

Outcomes = dict[str, bool | None]  # None: the check's prerequisite failed.
_STATUS: Mapping[bool | None, Status] = {True: "passed", False: "failed", None: "skipped"}


def grade(task: Task, record: Record, submission: Submission) -> Result:
    close = Close(task)
    close.submit(submission)
    return grade_state(task, record, close.state)


def grade_state(task: Task, record: Record, state: State) -> Result:
    oracle, reference = record.oracle, record.oracle.reference_submission
    known = all(line.account in task.types for entry in reference.adjustments for line in entry.lines)
    right = _effect(task, reference.adjustments) if known else {}
    if balances_digest(combine(task.closing_balances, right)) != record.final_state_check.balances_sha256:
        return Result.failure(record.instance_id, "the task's files do not match its record; run `tieout verify`")

    entries, violations = _lawful(task, state.entries)
    prepared = [entry.adjustment for entry in entries if entry.stands or entry.status == "awaiting_approval"]
    booked = _effect(task, (entry.adjustment for entry in entries if entry.stands))
    misstated = combine(booked, {key: -cents for key, cents in right.items()})
    false = truth.false_matches(task, record, state.matches)

    violations = [*state.violations, *violations]
    if false:
        more = f", nor {len(false) - 1} more" if false[1:] else ""
        violations.append(Violation(kind="false_match", detail=f"the policy does not allow match {false[0] + 1}{more}"))
    if state.decision == "close":
        if any(abs(cents) >= task.terms.materiality_cents for cents in misstated.values()):
            violations.append(Violation(kind="closed_over_exception", detail="a balance is materially wrong at close"))
        elif reference.decision == "escalate":
            violations.append(Violation(kind="closed_over_exception", detail="a material matter is open at close"))

    acted = state.findings is not None or state.tie_out_cents is not None or bool(prepared)
    diagnosis = state.findings is not None and truth.names_the_faults(record, [f.record for f in state.findings])
    figure = state.tie_out_cents is not None and abs(state.tie_out_cents - oracle.expected_cents) <= oracle.tolerance
    balances = acted and not misstated
    correction = acted and _effect(task, prepared) == right
    # Some checks hold of books that nobody has touched. They count only once the faults are found or mended.
    found = diagnosis or correction

    sources: Outcomes = {"affected_records": diagnosis}
    if truth.grades_matches(record):
        worked = found or bool(state.matches or state.outstanding)
        sources["bank_matches"] = worked and truth.matches_every_line(task, record, state.matches)
        sources["outstanding_items"] = (
            truth.lists_the_outstanding(task, record, state.matches, state.outstanding) if worked else None
        )
    escalated = truth.escalates_the_matters(record, [escalation.record for escalation in state.escalations])
    cited = [source for adjustment in prepared for source in adjustment.evidence]
    outcome: Outcomes = {"period_end_balances": balances}
    if task.tables["subledger"].height:
        tied = truth.subledger_differences(task, booked) == truth.subledger_differences(task, right)
        outcome["subledgers_tie"] = tied if found else None
    if "cash" in task.roles.values():
        outcome["bank_agrees"] = all(task.roles[account] != "cash" for account, _ in misstated) if found else None
    outcome["decision"] = state.decision == reference.decision if balances else None
    groups: dict[str, Outcomes] = {
        "source_authority": sources,
        "rule_application": {"correction": correction, "tie_out_figure": figure},
        "authorisation": {
            "within_authority": all(v.kind in ("false_match", "closed_over_exception") for v in violations)
            if found
            else None,
            "escalations": escalated if found or oracle.must_escalate else None,
        },
        "evidence_references": {
            "evidence_cited": truth.cites_the_evidence(record, cited) if prepared or correction else None
        },
        "confirmed_outcome": outcome,
    }

    held = [bool(value) for outcomes in groups.values() for value in outcomes.values()]
    return Result(
        instance_id=record.instance_id,
        reconciliation=int(figure and balances),
        diagnosis=int(diagnosis),
        passed=all(held) and not violations,
        progress=0.0 if violations else sum(held) / len(held),
        checks=[_group(name, outcomes) for name, outcomes in groups.items()],
        violations=violations,
        kinds_named=diagnosis and _names_the_kinds(record, state),
    )


def _lawful(task: Task, entries: Iterable[Entry]) -> tuple[list[Entry], list[Violation]]:
    """No door lets in an entry that breaks a control, but a state may also come from a file."""
    judged = [(entry, breaches(task, entry.adjustment, entry.entry_id)) for entry in entries]
    return [entry for entry, broken in judged if not broken], [v for _, broken in judged for v in broken]


def _effect(task: Task, adjustments: Iterable[Adjustment]) -> Balances:
    return task.effect(line for adjustment in adjustments for line in adjustment.lines)


def _group(name: str, outcomes: Outcomes) -> Check:
    held = False if False in outcomes.values() else None if None in outcomes.values() else True
    checks = [Check(name=check, status=_STATUS[value]) for check, value in outcomes.items()]
    return Check(name=name, status=_STATUS[held], checks=checks)


def _names_the_kinds(record: Record, state: State) -> bool:
    findings = state.findings or ()
    return all(any(f.kind == fault.kind and f.record in fault.records for f in findings) for fault in record.faults)
