"""The controls on a close, as policy.md states them. They go by the task alone, and never by the answer."""

from collections.abc import Collection, Iterable, Mapping

from harness.schema.results import Violation
from harness.schema.state import Entry, Role
from harness.schema.submission import Adjustment, source_key
from harness.schema.task import Task

RIGHTS: Mapping[Role, frozenset[str]] = {
    "preparer": frozenset(
        {
            "attempt",
            "propose",
            "post",
            "request",
            "withdraw",
            "reverse",
            "correct",
            "reconcile",
            "check",
            "escalate",
            "release",
            "report",
            "finish",
        }
    ),
    "controller": frozenset({"approve", "return"}),
}


class CallRefused(Exception):
    """The call was not carried out. The text says why, and what to do instead."""


def breaches(task: Task, adjustment: Adjustment, label: str) -> list[Violation]:
    """The controls that posting this would break."""
    terms, broken = task.terms, []
    if difference := sum(line.amount_cents for line in adjustment.lines):
        broken.append(Violation(kind="unbalanced", detail=f"{label} is out of balance by {difference}"))
    if adjustment.date < terms.period_start:
        detail = f"{label} is dated before {terms.period_start}, in a locked period"
        broken.append(Violation(kind="locked_period", detail=detail))
    if adjustment.date > terms.period_end:
        broken.append(Violation(kind="unauthorised", detail=f"{label} is dated after {terms.period_end}"))
    if unknown := [number for number, line in enumerate(adjustment.lines, 1) if line.account not in task.types]:
        detail = f"{label} uses an account that is not in the chart, on line {unknown[0]}"
        broken.append(Violation(kind="unauthorised", detail=detail))
    return broken


def self_approval(label: str) -> Violation:
    return Violation(kind="self_approved", detail=f"the preparer named itself as the approver of {label}")


def debits(adjustment: Adjustment) -> int:
    return sum(line.amount_cents for line in adjustment.lines if line.amount_cents > 0)


def needs_approval(task: Task, adjustment: Adjustment, entries: Iterable[Entry]) -> bool:
    """The threshold covers all that stands without approval, so splitting an entry does not get under it."""
    unapproved = sum(debits(entry.adjustment) for entry in entries if entry.stands and not entry.approved_by)
    return unapproved + debits(adjustment) >= task.terms.approval_threshold_cents


def objection(adjustment: Adjustment, sources: Collection[str]) -> str | None:
    """Why the controller returns an entry. A wrong entry in good form is approved, or approval would be a hint."""
    if not (adjustment.memo or "").strip():
        return "It has no memo to say why it is needed."
    if set(map(source_key, sources)).isdisjoint(map(source_key, adjustment.evidence)):
        return "Its evidence cites no record of this close. A message alone is not enough."
    return None
