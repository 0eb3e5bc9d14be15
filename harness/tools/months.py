"""The tools of a task that closes several months in turn."""

from pydantic import Field

from harness.close.controls import CallRefused
from harness.close.workbench import Workbench
from harness.schema.submission import Decision, MonthAnswer, Submission
from harness.tools import acting
from harness.tools.tool import Id, Json, Name, Tool


class ReleasePayments(Tool):
    """Pays invoices of the table payment_run, and books the payments. This cannot be taken back."""

    payments: list[Id] = Field(min_length=1, max_length=500, description="From the column payment_id")

    def run(self, desk: Workbench) -> Json:
        desk.close.release(self.payments)
        return {"released": list(desk.close.state.released)}


class ClosePeriod(acting.ClosePeriod):
    """Ends your work on the month and locks it, whichever the decision. This cannot be taken back. The next month's
    brief, vouchers and files then arrive. It needs submit_findings and a finished checklist."""

    decision: Decision = Field(default="close", description="The manual says which is right")

    def run(self, desk: Workbench) -> Json:
        period = desk.task.terms.period
        desk.close.require_ready(self.decision)
        desk.close.finish(self.decision)
        return _next_month(desk, period)


class HandInMonth(Tool, MonthAnswer):
    """Takes the month's whole answer, as task.md describes submission.json, in place of any entries so far. It then
    locks the month, as close_period does. An entry that breaks a control is a violation, and is not booked."""

    model_config = Tool.model_config
    instance_id: Name | None = None

    def run(self, desk: Workbench) -> Json:
        terms, month = desk.task.terms, len(desk.close.state.locked)
        if self.period != terms.period or self.instance_id not in (None, terms.instance_id):
            raise CallRefused(f"Nothing was handed in: the open month is {terms.period} of {terms.instance_id}.")
        desk.close.require_payments(self.release)
        desk.close.submit(Submission.model_validate(dict(self) | {"instance_id": terms.instance_id}))
        violations = [violation.detail for violation in desk.close.state.months[month].violations]
        return _next_month(desk, self.period) | ({"violations": violations} if violations else {})


def _next_month(desk: Workbench, locked: str) -> Json:
    if desk.close.state.decision:
        return {"finished": True, "locked": locked}
    opened = {"open": desk.task.terms.period, "new_files": desk.open_month()}
    return {"finished": False, "locked": locked, **opened, "next": "Read task.md again, and close the next month."}
