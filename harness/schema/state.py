"""What has happened in one close. The grader reads nothing else of the agent's, and nothing here knows the answer."""

from typing import Annotated, Literal

from pydantic import BaseModel

from harness.schema.results import Violation
from harness.schema.submission import (
    OMITTED_IF_EMPTY,
    Adjustment,
    Correction,
    Decision,
    Escalation,
    Finding,
    Frozen,
    Match,
)

Role = Literal["preparer", "controller"]
ChecklistItem = Literal["bank", "documents", "subledgers", "cut_off"]
ChecklistStatus = Literal["open", "done", "not_applicable", "unresolved"]

CHECKLIST: dict[ChecklistItem, str] = {
    "bank": "The bank accounts are agreed to the statements",
    "documents": "The vouchers are agreed to the documents",
    "subledgers": "The subledgers are tied to their control accounts",
    "cut_off": "Cut-off, accruals and schedules are reviewed",
}


class Entry(Frozen):
    """A journal entry of the preparer's. A reversed entry stays in the books, beside the entry that reverses it."""

    entry_id: str
    adjustment: Adjustment
    status: Literal["awaiting_approval", "returned", "withdrawn", "posted", "reversed"]
    approved_by: Role | None = None
    reverses: str | None = None

    @property
    def booked(self) -> bool:
        return self.status in ("posted", "reversed")

    @property
    def stands(self) -> bool:
        """Whether it is posted, and is neither half of a reversal."""
        return self.status == "posted" and self.reverses is None


class Event(Frozen):
    """One line of the audit log."""

    step: int
    actor: Role
    action: str
    subject: str | None = None
    detail: str | None = None


class MonthsWork(Frozen):
    """What was done in one month. Once a later month has begun, it never changes."""

    entries: tuple[Entry, ...] = ()
    escalations: tuple[Escalation, ...] = ()
    released: tuple[str, ...] = ()
    tie_out_cents: int | None = None
    decision: Decision | None = None
    violations: tuple[Violation, ...] = ()


class State(BaseModel):
    """Every part is immutable and is replaced when it changes, so a shallow copy is a snapshot."""

    format_version: Literal[1] = 1
    instance_id: str
    step: int = 0  # Logical time: the number of tool calls so far.
    late: tuple[str, ...] = ()  # Records that have arrived during the close, in order.
    entries: tuple[Entry, ...] = ()
    corrections: tuple[Correction, ...] = ()
    matches: tuple[Match, ...] = ()
    outstanding: tuple[str, ...] = ()
    escalations: tuple[Escalation, ...] = ()
    checklist: tuple[tuple[ChecklistItem, ChecklistStatus], ...] = tuple((item, "open") for item in CHECKLIST)
    findings: tuple[Finding, ...] | None = None
    tie_out_cents: int | None = None
    decision: Decision | None = None
    violations: tuple[Violation, ...] = ()
    log: tuple[Event, ...] = ()
    # Of consecutive months. All above but `step` and `log` is then of the month that is open.
    released: Annotated[tuple[str, ...], OMITTED_IF_EMPTY] = ()  # Payments.
    locked: Annotated[tuple[MonthsWork, ...], OMITTED_IF_EMPTY] = ()

    @property
    def months(self) -> tuple[MonthsWork, ...]:
        """The locked ones, and then the open one."""
        return *self.locked, MonthsWork(**{name: getattr(self, name) for name in MonthsWork.model_fields})


SAVED_FIELDS = frozenset(State(instance_id="").model_dump())  # Every saved state has these.
