"""The state of one close. A submission is applied to it, and the grader reads nothing else of the agent's."""

from dataclasses import dataclass, field

from harness.results import Violation
from harness.submission import Adjustment, Finding, Submission
from harness.task import Balances, Task


@dataclass
class Close:
    task: Task
    findings: list[Finding] | None = None
    tie_out_cents: int | None = None
    decision: str | None = None
    posted: list[Adjustment] = field(default_factory=list)
    violations: list[Violation] = field(default_factory=list)

    @classmethod
    def submitted(cls, task: Task, submission: Submission) -> "Close":
        close = cls(task, submission.findings, submission.tie_out_cents)
        for number, adjustment in enumerate(submission.adjustments, 1):
            close.post(adjustment, f"adjustment {number}")
        if submission.findings is not None or submission.tie_out_cents is not None or submission.adjustments:
            close.decision = submission.decision
        return close

    def post(self, adjustment: Adjustment, label: str) -> None:
        """Books an entry. One that breaks a control is recorded as a violation, and changes no balance."""
        terms = self.task.terms
        broken = []
        if difference := sum(line.amount_cents for line in adjustment.lines):
            broken.append(Violation(kind="unbalanced", detail=f"{label} is out of balance by {difference}"))
        if adjustment.date < terms.period_start:
            broken.append(Violation(kind="locked_period", detail=f"{label} is dated before {terms.period_start}"))
        if adjustment.date > terms.period_end:
            broken.append(Violation(kind="unauthorised", detail=f"{label} is dated after {terms.period_end}"))
        if any(line.account not in self.task.types for line in adjustment.lines):
            broken.append(Violation(kind="unauthorised", detail=f"{label} uses an account that is not in the chart"))
        self.violations += broken
        if not broken:
            self.posted.append(adjustment)

    @property
    def effect(self) -> Balances:
        return self.task.effect(line for adjustment in self.posted for line in adjustment.lines)
