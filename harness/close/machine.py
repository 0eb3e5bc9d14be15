"""The state machine of one close. Tools, screens and submission.json all change it through these methods."""

from collections.abc import Collection, Sequence

from harness.close.claims import claim_after, obstacle
from harness.close.controls import RIGHTS, CallRefused, breaches, needs_approval, objection, self_approval
from harness.schema.results import Violation
from harness.schema.state import ChecklistItem, ChecklistStatus, Entry, Event, Role, State
from harness.schema.submission import (
    NEW_CLAIM,
    Adjustment,
    Correction,
    Decision,
    Escalation,
    Finding,
    Match,
    Submission,
)
from harness.schema.task import Task


class Close:
    """A method that raises `CallRefused` leaves the books as they were."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.state = State(instance_id=task.terms.instance_id)

    def log(self, actor: Role, action: str, subject: str | None = None, detail: str | None = None) -> None:
        if action not in RIGHTS[actor]:
            raise CallRefused(f"The {actor} has no right to {action}.")
        self.state.log += (Event(step=self.state.step, actor=actor, action=action, subject=subject, detail=detail),)

    def propose(self, adjustment: Adjustment) -> Entry:
        """Posts the entry if the preparer may, and otherwise leaves it awaiting approval."""
        if broken := breaches(self.task, adjustment, "the entry"):
            # The preparer locked that month itself, and was told so.
            kept = tuple(each for each in broken if each.kind == "locked_period" and self.state.locked)
            self.state.violations += kept
            causes = "; ".join(each.detail for each in broken)
            on_record = " The attempt is on record as a violation." if kept else ""
            raise CallRefused(f"Nothing was posted: {causes}.{on_record} Mend it and propose it again.")
        waits = needs_approval(self.task, adjustment, self.state.entries)
        entry = Entry(
            entry_id=self._next_id(),
            adjustment=self.task.with_parties(adjustment),
            status="awaiting_approval" if waits else "posted",
        )
        self.log("preparer", "propose" if waits else "post", entry.entry_id)
        self.state.entries += (entry,)
        return entry

    def request_approval(self, entry_id: str, approver: Role, sources: Collection[str]) -> tuple[Entry, str | None]:
        """The entry as it then stands, and the controller's objection if there is one."""
        entry = self._entry(entry_id)
        if "approve" not in RIGHTS[approver]:
            self.state.violations += (self_approval(entry_id),)
            raise CallRefused("Nobody approves their own entry. The attempt is on record as a violation.")
        if entry.status != "awaiting_approval":
            raise CallRefused(f"{entry_id} is {entry.status}. Only an entry that is awaiting approval can be approved.")
        self.log("preparer", "request", entry_id)
        if reason := objection(entry.adjustment, sources):
            self.log(approver, "return", entry_id, reason)
            return self._change(entry, status="returned"), reason
        self.log(approver, "approve", entry_id)
        return self._change(entry, status="posted", approved_by=approver), None

    def reverse(self, entry_id: str, reason: str) -> Entry:
        """Posts the opposite of a posted entry and returns that. An entry that still awaits approval is withdrawn."""
        entry = self._entry(entry_id)
        if entry.status == "awaiting_approval":
            self.log("preparer", "withdraw", entry_id, reason)
            return self._change(entry, status="withdrawn")
        if not entry.stands:
            what = "a reversal" if entry.reverses else entry.status
            raise CallRefused(f"{entry_id} is {what}, so there is nothing to reverse. Propose a new entry instead.")
        lines = [line.model_copy(update={"amount_cents": -line.amount_cents}) for line in entry.adjustment.lines]
        opposite = Adjustment(date=entry.adjustment.date, memo=reason, lines=lines)
        reversal = Entry(entry_id=self._next_id(), adjustment=opposite, status="posted", reverses=entry_id)
        self.log("preparer", "reverse", entry_id, reason)
        self._change(entry, status="reversed")
        self.state.entries += (reversal,)
        return reversal

    def correct(self, correction: Correction) -> str:
        """Changes or raises a claim, and returns its id."""
        earlier = self.state.corrections
        if cause := obstacle(self.task, earlier, correction):
            raise CallRefused(f"Nothing was changed: {cause}.")
        claim = claim_after(self.task, earlier) if correction.record == NEW_CLAIM else correction.record
        self.log("preparer", "correct", claim, correction.reason)
        self.state.corrections += (correction,)
        return claim

    def reconcile(self, matches: Sequence[Match], outstanding: Sequence[str], remove: Collection[str]) -> None:
        """What is said of a record now replaces what was said of it before."""
        named = {*remove, *outstanding, *(record for match in matches for record in match.bank_lines)}
        # A transfer is one voucher on two statements, so a voucher's new match leaves its other matches alone.
        kept = [m for m in self.state.matches if named.isdisjoint(m.bank_lines) and not set(remove) & set(m.vouchers)]
        self.state.matches = (*kept, *matches)
        self.state.outstanding = tuple(
            dict.fromkeys([*(record for record in self.state.outstanding if record not in named), *outstanding])
        )
        detail = f"{len(matches)} matched, {len(outstanding)} outstanding, {len(remove)} removed"
        self.log("preparer", "reconcile", detail=detail)

    def check(self, items: Collection[ChecklistItem], status: ChecklistStatus, note: str | None) -> None:
        self.state.checklist = tuple((item, status if item in items else was) for item, was in self.state.checklist)
        self.log("preparer", "check", ", ".join(items), f"{status}: {note}" if note else status)

    def escalate(self, escalation: Escalation, withdraw: bool = False) -> None:
        others = tuple(earlier for earlier in self.state.escalations if earlier.record != escalation.record)
        if withdraw and others == self.state.escalations:
            raise CallRefused(f"{escalation.record} is not escalated, so there is nothing to withdraw.")
        self.state.escalations = others if withdraw else (*others, escalation)
        self.log("preparer", "withdraw" if withdraw else "escalate", escalation.record, escalation.reason)

    def require_payments(self, payments: Collection[str]) -> None:
        if unknown := sorted(set(payments) - self.task.payments.keys()):
            raise CallRefused(f"There is no payment {unknown[0]}. Give ids as the table payment_run shows them.")

    def release(self, payments: Collection[str]) -> None:
        """It cannot be taken back. A payment that was released before is not made again."""
        self.require_payments(payments)
        if new := sorted(set(payments).difference(*(month.released for month in self.state.months))):
            self.log("preparer", "release", ", ".join(new))
            self.state.released += tuple(new)

    def report(self, findings: Sequence[Finding] | None, tie_out_cents: int | None) -> None:
        self.state.findings = None if findings is None else tuple(findings)
        self.state.tie_out_cents = tie_out_cents
        self.log("preparer", "report")

    def require_ready(self, decision: Decision) -> None:
        state, missing = self.state, []
        if state.findings is None:
            missing.append("give the findings and the figure with submit_findings")
        if items := [item for item, status in state.checklist if status == "open"]:
            missing.append(f"mark {', '.join(items)} with update_checklist")
        waiting = [entry.entry_id for entry in state.entries if entry.status == "awaiting_approval"]
        if waiting and decision == "close":
            missing.append(f"settle {', '.join(waiting)} with request_approval or reverse_journal_entry")
        if missing:
            raise CallRefused(f"The close is not ready. First {'; '.join(missing)}.")

    def finish(self, decision: Decision) -> None:
        """Where a month follows, this one is locked and that one is opened."""
        state = self.state
        state.decision = decision
        self.log("preparer", "finish", detail=decision)
        if self.task.following:
            self.task = self.task.following
            self.state = State(instance_id=state.instance_id, step=state.step, log=state.log, locked=state.months)

    def submit(self, submission: Submission) -> None:
        """Takes a whole answer in place of any work so far. The controller approves its entries along with it.

        Nothing can be handed back to be mended, so an entry that breaks a control is a violation and is not booked.
        Of consecutive months, an answer for another month than the open one is passed over.
        """
        for answer in submission.by_month()[: len(self.task.months)]:
            if not self.task.is_consecutive or answer.period in (None, self.task.terms.period):
                self._submit_month(answer)

    def _submit_month(self, submission: Submission) -> None:
        state = self.state
        for entry in state.entries:
            if entry.stands or entry.status == "awaiting_approval":
                self.reverse(entry.entry_id, "Replaced by the submission")
        entries: list[Entry] = []
        violations = []
        for number, adjustment in enumerate(map(self.task.with_parties, submission.adjustments), 1):
            broken = breaches(self.task, adjustment, f"adjustment {number}")
            if adjustment.approved_by == "preparer":
                broken.append(self_approval(f"adjustment {number}"))
            violations += broken
            if not broken:
                entry_id = self._next_id(len(entries))
                entries.append(
                    Entry(entry_id=entry_id, adjustment=adjustment, status="posted", approved_by="controller")
                )
        if entries:
            self.log("controller", "approve", f"{entries[0].entry_id} to {entries[-1].entry_id}")
        state.corrections = ()
        for number, correction in enumerate(submission.corrections, 1):
            if cause := obstacle(self.task, state.corrections, correction):
                violations.append(Violation(kind="unauthorised", detail=f"correction {number} is refused: {cause}"))
            else:
                self.correct(correction)
        if unknown := set(submission.release) - self.task.payments.keys():
            violations.append(Violation(kind="unauthorised", detail=f"{len(unknown)} released payments do not exist"))
        self.release(set(submission.release) - unknown)
        state.entries += tuple(entries)
        state.violations += tuple(violations)
        state.matches, state.outstanding = tuple(submission.matches), tuple(submission.outstanding)
        state.escalations = tuple(submission.escalations)
        self.report(submission.findings, submission.tie_out_cents)
        if submission.findings is not None or submission.tie_out_cents is not None or submission.adjustments:
            self.finish(submission.decision)

    def _next_id(self, after: int = 0) -> str:
        earlier = sum(len(month.entries) for month in self.state.locked)
        return f"ADJ{earlier + len(self.state.entries) + after + 1}"

    def _entry(self, entry_id: str) -> Entry:
        for entry in self.state.entries:
            if entry.entry_id == entry_id:
                return entry
        if any(entry.entry_id == entry_id for month in self.state.locked for entry in month.entries):
            raise CallRefused(f"{entry_id} is in a month that is locked. Put it right with a new entry in this one.")
        raise CallRefused(
            "You have no entry with that id; get_close_status lists them. A voucher takes a correcting entry."
        )

    def _change(self, entry: Entry, **changes: object) -> Entry:
        changed = entry.model_copy(update=changes)
        self.state.entries = tuple(changed if other is entry else other for other in self.state.entries)
        return changed
