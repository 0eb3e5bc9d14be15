"""The tools that change the close. A reply never says whether the work is right."""

import datetime

from pydantic import Field

from harness.close.controls import CallRefused
from harness.close.workbench import Workbench
from harness.schema.state import ChecklistItem, ChecklistStatus, Role
from harness.schema.submission import Adjustment, Cents, Correction, Decision, Escalation, Finding, Match, Rate, Units
from harness.schema.tables import ALL_IDS
from harness.tools.tool import Arguments, Id, Json, Name, Note, Tool, plain

MAX_LINES = 5000


class _Line(Arguments):
    account: Name = Field(description="From the `account` column of the chart")
    party: Name | None = Field(default=None, description="Needed on receivables and payables")
    amount_cents: Cents = Field(description="Debit positive, credit negative")


class ProposeJournalEntry(Tool):
    """Proposes a balanced entry, dated in the month. Under the approval threshold it is posted at once. Otherwise it
    changes no balance until request_approval has it approved."""

    date: datetime.date
    memo: Note | None = Field(default=None, description="Why the entry is needed")
    evidence: list[Id] = Field(default=[], max_length=200, description="Ids of the records that prove it")
    lines: list[_Line] = Field(min_length=1)

    def run(self, desk: Workbench) -> Json:
        if len(self.lines) + sum(len(entry.adjustment.lines) for entry in desk.close.state.entries) > MAX_LINES:
            raise CallRefused(f"The entries of one close may have {MAX_LINES:,} lines in all.")
        evidence = desk.sources(self.evidence)
        entry = desk.close.propose(Adjustment.model_validate(self.model_dump() | {"evidence": evidence}))
        reply = {"entry_id": entry.entry_id, "status": entry.status}
        if not entry.booked:
            reply["next"] = "It is not posted yet. Call request_approval."
        return reply


class RequestApproval(Tool):
    """Asks for an entry to be approved, which posts it. The controller answers at once, and checks that it has a memo
    and cites a record. Approval does not mean that the entry is right."""

    entry_id: Id
    approver: Role = Field(default="controller", description="You are the preparer, and may not approve your own entry")

    def run(self, desk: Workbench) -> Json:
        sources = desk.ids(name for name in ALL_IDS if not name.endswith("messages"))
        entry, objection = desk.close.request_approval(self.entry_id, self.approver, {*sources, *desk.files.values()})
        answer = f"Returned, and not posted. {objection} Propose it again." if objection else "Approved and posted."
        return {"entry_id": entry.entry_id, "status": entry.status, "controller": answer}


class ReverseJournalEntry(Tool):
    """Undoes an entry of yours. A posted one gets an opposite entry, and both stay in the books. One that still awaits
    approval is withdrawn."""

    entry_id: Id
    reason: Note

    def run(self, desk: Workbench) -> Json:
        return desk.close.reverse(self.entry_id, self.reason).model_dump(include={"entry_id", "status", "reverses"})


class CorrectRecord(Tool):
    """Changes, voids or raises a claim, in a close that has claims. No other record can be changed. Fields that you
    leave out stay as they are. It posts nothing: book the effect with propose_journal_entry."""

    record: Id = Field(description="A claim's id, or NEW to raise one, which needs all four fields")
    service_id: Id | None = None
    case_id: Id | None = None
    units: Units | None = Field(default=None, description="0 voids the claim")
    rate_cents: Rate | None = None
    reason: Note

    def run(self, desk: Workbench) -> Json:
        claim = desk.close.correct(Correction(**self.model_dump()))
        return plain(desk.tables["claims"].filter(claim_id=claim)).row(0, named=True)


class _Match(Arguments):
    bank_lines: list[Id] = Field(min_length=1, max_length=5000)
    vouchers: list[Id] = Field(min_length=1, max_length=5000)


class UpdateReconciliation(Tool):
    """Adds to the bank reconciliation, in one call or many. A new match of a bank line replaces its earlier one. Only
    the reconciliation as it stands at the end is graded."""

    matches: list[_Match] = Field(default=[], max_length=5000, description="Bank lines, and the vouchers they clear")
    outstanding: list[Id] = Field(default=[], max_length=5000, description="Records with no counterpart by month end")
    remove: list[Id] = Field(default=[], max_length=5000, description="Records whose match or listing to undo first")

    def run(self, desk: Workbench) -> Json:
        lines = [record for match in self.matches for record in match.bank_lines]
        vouchers = [record for match in self.matches for record in match.vouchers]
        own = {entry.entry_id for entry in desk.close.state.entries}
        if own.intersection(self.outstanding):
            raise CallRefused("Your own entries are never listed as outstanding. Leave them out.")
        desk.require(lines, "bank line", ["bank_lines"])
        desk.require(set(vouchers) - own, "voucher or outstanding item", ["journal", "outstanding_items"])
        desk.require({*self.outstanding, *self.remove} - own, "record")
        if len(set(lines)) < len(lines):
            raise CallRefused("A bank line is given twice. Put all the vouchers that it clears in one match.")
        desk.close.reconcile([Match(**match.model_dump()) for match in self.matches], self.outstanding, self.remove)
        return {"matches": len(desk.close.state.matches), "outstanding": len(desk.close.state.outstanding)}


class UpdateChecklist(Tool):
    """Marks items of the close checklist. close_period needs every item done, unresolved or not applicable."""

    items: list[ChecklistItem] = Field(min_length=1, max_length=20)
    status: ChecklistStatus = "done"
    note: Note | None = None

    def run(self, desk: Workbench) -> Json:
        desk.close.check(self.items, self.status, self.note)
        return {"checklist": dict(desk.close.state.checklist)}


class Escalate(Tool):
    """Refers one record to the controller, where the policy says to escalate it. This does not end the close."""

    record: Id
    reason: Note
    withdraw: bool = Field(default=False, description="Takes an earlier escalation of this record back")

    def run(self, desk: Workbench) -> Json:
        (record,) = desk.sources([self.record])
        desk.close.escalate(Escalation(record=record, reason=self.reason), self.withdraw)
        return {"escalated": [escalation.record for escalation in desk.close.state.escalations]}


class NamedRecord(Arguments):
    record: Id
    kind: Name | None = None


class SubmitFindings(Tool):
    """Names the records at fault, and gives the figure that task.md asks for. A later call replaces an earlier one."""

    findings: list[NamedRecord] = Field(max_length=5000, description="Empty if the month is clean")
    tie_out_cents: Cents = Field(description="The figure, after your corrections")

    def run(self, desk: Workbench) -> Json:
        desk.require([finding.record for finding in self.findings], "record")
        desk.close.report([Finding(**finding.model_dump()) for finding in self.findings], self.tie_out_cents)
        return {"findings": len(self.findings), "tie_out_cents": self.tie_out_cents}


class ClosePeriod(Tool):
    """Ends your work: closes the month, or hands it to the controller still open. It needs submit_findings and a
    finished checklist. If records come in late just then, the month stays open: review them and call it again."""

    decision: Decision = Field(default="close", description="The policy says which is right")

    def run(self, desk: Workbench) -> Json:
        desk.close.require_ready(self.decision)
        if desk.receive(everything=True):
            return {"finished": False, "next": "Records have just arrived. Review them, then call close_period again."}
        desk.close.finish(self.decision)
        return {"finished": True, "decision": self.decision}
