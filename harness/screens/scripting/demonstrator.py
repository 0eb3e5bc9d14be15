"""The scripted demonstrator. It is handed the answer, and gives it on screen after looking up the evidence."""

from collections.abc import Iterable, Sequence

from harness.schema.submission import Adjustment, Correction, Finding, Line, Submission
from harness.schema.tables import CONTROL_ROLES
from harness.schema.task import Task
from harness.screens.computer import Computer
from harness.screens.office import amounts, closing, entries
from harness.screens.office.records import LISTS, table_of
from harness.screens.scripting.pointer import Pointer

_DECISIONS = {"close": "Close the period", "escalate": "Escalate the period"}


def demonstrate(computer: Computer, answer: Submission) -> None:
    _Demonstration(computer, answer).run()


class _Demonstration:
    """It does a thing the long way once, and then by keyboard, which keeps an episode short."""

    def __init__(self, computer: Computer, answer: Submission) -> None:
        self.screen, self.environment, self.answer = Pointer(computer), computer.environment, answer
        self.task = Task.read(self.environment.folder)
        self.looked_up: list[str] = []
        self.unbooked = list(answer.adjustments)

    @property
    def hidden(self) -> set[str]:
        return set(self.task.tables["arrivals"]["record"]).difference(self.environment.state.late)

    def run(self) -> None:
        screen, answer = self.screen, self.answer
        screen.click("button", "Sign in")
        screen.open("/close/policy")
        if not answer.findings:
            for path in ("/ledger/journal", "/bank/lines", "/documents/register"):
                screen.open(path)
        self._correct()
        if self.hidden:
            self._wait_for_late_records()
        self._correct()
        for correction in answer.corrections:
            self._change_claim(correction)
        self._reconcile()
        for escalation in answer.escalations:
            screen.do("navigate", path=f"/records/{escalation.record}")
            screen.click("link", "Escalate this record")
            screen.fill("Reason", escalation.reason or "The policy says to escalate this")
            screen.click("button", "Escalate")
        self._read_the_figure()
        self._report(answer.findings or [], answer.tie_out_cents or 0)
        self._checklist()
        screen.click("button", _DECISIONS[answer.decision])
        screen.do("finish")

    def _correct(self) -> None:
        """Books what the records at hand allow."""
        hidden = self.hidden
        ready = [adjustment for adjustment in self.unbooked if hidden.isdisjoint(adjustment.evidence)]
        named = [finding.record for finding in self.answer.findings or [] if finding.record not in hidden]
        self._look_up([*named, *(record for adjustment in ready for record in adjustment.evidence)])
        for adjustment in ready:
            self._book(adjustment)
            self.unbooked.remove(adjustment)

    def _change_claim(self, correction: Correction) -> None:
        self.screen.open("/billing/correct")
        fields = {
            "Claim": correction.record,
            "Service record": correction.service_id,
            "Case": correction.case_id,
            "Units": correction.units,
            "Rate": None if correction.rate_cents is None else self._shown(correction.rate_cents),
            "Reason": correction.reason or "The policy calls for this",
        }
        for name, value in fields.items():
            if value is not None:
                self.screen.fill(name, str(value))
        self.screen.click("button", "Save claim")

    def _wait_for_late_records(self) -> None:
        """They all come in at the first attempt to finish, which needs findings on file."""
        posted = (line for entry in self.environment.state.entries if entry.stands for line in entry.adjustment.lines)
        hidden, figure = self.hidden, self.task.figure(self.task.effect(posted))
        self._report([finding for finding in self.answer.findings or [] if finding.record not in hidden], figure)
        self._checklist()
        if self.hidden:
            self.screen.click("button", _DECISIONS[self.answer.decision])
        self.screen.open("/mail/late")

    def _look_up(self, records: Iterable[str]) -> None:
        screen = self.screen
        for record in records:
            if record in self.looked_up:
                continue
            if not self.looked_up:
                screen.open(LISTS[table_of(record) or "journal"])
                screen.click("textbox", "Search")
                screen.do("type", text=f"{record}\n")
                screen.click("link", record)
            elif len(self.looked_up) == 1:
                screen.at("fill", "searchbox", "Find a record", text=record)
                screen.do("key", key="Enter")
            else:
                screen.do("navigate", path=f"/records/{record}")
            self.looked_up.append(record)

    def _book(self, adjustment: Adjustment) -> None:
        screen, first = self.screen, not self.environment.state.entries
        screen.open("/ledger/new-entry")
        for _ in range((len(adjustment.lines) - 1) // entries.FORM_LINES):
            screen.click("button", "Add lines")
        if adjustment.date != self.task.terms.period_end:
            screen.fill("Date", adjustment.date.isoformat())
        screen.fill("Memo", adjustment.memo or "")
        evidence, rows = " ".join(adjustment.evidence), [self._fields(line) for line in adjustment.lines]
        if first:
            screen.fill("Evidence", evidence)
            for number, row in enumerate(rows, 1):
                for name, text in row.items():
                    if text:
                        screen.fill(f"{name} {number}", text)
        else:
            for texts in ([evidence, *rows[0].values()], *(row.values() for row in rows[1:])):
                screen.do("type", text="".join(f"\t{text}" for text in texts))
        screen.click("button", "Submit entry")
        entry = self.environment.state.entries[-1]
        screen.click("link", entry.entry_id)
        if screen.tree.find("button", "Approve"):
            screen.click("button", "Request approval")
            screen.click("link", entry.entry_id)

    def _fields(self, line: Line) -> dict[str, str]:
        amount = self._shown(abs(line.amount_cents))
        debit, credit = (amount, "") if line.amount_cents >= 0 else ("", amount)
        party = line.party if self.task.roles[line.account] in CONTROL_ROLES else None
        return {"Account": line.account, "Party": party or "", "Debit": debit, "Credit": credit}

    def _reconcile(self) -> None:
        """Ticks one match, if the first page shows a small one, and enters the rest as a batch."""
        screen, matches = self.screen, list(self.answer.matches)
        if matches:
            screen.open("/bank/reconcile")
            boxes = [node.name for node in screen.tree.walk() if node.role == "checkbox"]
            for match in matches:
                if len(records := [*match.bank_lines, *match.vouchers]) <= 4 and set(records) <= set(boxes):
                    for record in records:
                        screen.click("checkbox", record)
                    screen.click("button", "Match selected")
                    matches.remove(match)
                    break
        if matches or self.answer.outstanding:
            screen.open("/bank/batch")
            if matches:
                screen.fill("Matches", "\n".join(" ".join([*match.bank_lines, *match.vouchers]) for match in matches))
            if self.answer.outstanding:
                screen.fill("Outstanding at month end", " ".join(self.answer.outstanding))
            screen.click("button", "Submit batch")

    def _read_the_figure(self) -> None:
        self.screen.open("/ledger/trial-balance")
        if (role := self.task.terms.measure) in self.task.roles.values():
            self.screen.at("select", "combobox", "Role", option=role)
            self.screen.click("button", "Apply")

    def _report(self, findings: Sequence[Finding], figure: int) -> None:
        screen = self.screen
        screen.open("/close/findings")
        for _ in range((len(findings) - 1) // closing.FORM_LINES):
            screen.click("button", "Add lines")
        final = not self.hidden
        for number, finding in enumerate(findings, 1):
            screen.fill(f"Record {number}", finding.record)
            if finding.kind and final:
                screen.fill(f"Kind {number}", finding.kind)
        if not findings:
            screen.click("checkbox", "The month is clean")
        screen.fill("Figure to tie out", self._shown(figure))
        screen.click("button", "Submit findings")

    def _checklist(self) -> None:
        self.screen.open("/close/checklist")
        if any(status == "open" for _, status in self.environment.state.checklist):
            self.screen.click("button", "Mark all as done")

    def _shown(self, cents: int) -> str:
        return amounts.shown(cents, self.task.terms.minor_units)
