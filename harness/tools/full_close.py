"""The tools that differ in a full close, where evidence is in files and every line has a party."""

from pydantic import Field

from harness.close.controls import CallRefused
from harness.close.workbench import Workbench
from harness.schema.submission import Cents
from harness.tools import acting, reading
from harness.tools.files import ReadFile
from harness.tools.tool import Arguments, Json, Name, Source


class GetInvoice(reading.GetInvoice):
    """Not used in this close, whose invoices are files. search_files finds one by its reference."""

    def run(self, desk: Workbench) -> Json:
        raise CallRefused("Invoices are files in this close. Find one with search_files, and open it with read_file.")


class QueryLedger(reading.QueryLedger):
    """Runs one read-only DuckDB SELECT over the task's tables by name, such as journal, accounts, parties and
    bank_lines. SHOW TABLES and DESCRIBE list them and their columns. Your posted entries are in the journal. A query
    has 10 seconds and 512 MiB."""


class ReadDocument(reading.ReadDocument):
    """The text of task.md, or of policy.md, which is the accounting manual. read_file opens the other files."""

    document_id: Name = Field(description="task.md or policy.md")

    def run(self, desk: Workbench) -> Json:
        if self.page_name in desk.pages:
            return super().run(desk)
        return ReadFile.model_construct(path=self.document_id.strip()).run(desk)


class _Line(Arguments):
    account: Name = Field(description="From the `account` column of the chart")
    party: Name | None = Field(
        default=None, description="A token or a name from `parties`. Left out, it is the entry's only other party"
    )
    amount_cents: Cents = Field(description="Debit positive, credit negative")


class ProposeJournalEntry(acting.ProposeJournalEntry):
    """Proposes a balanced entry, dated in the month. Each line names its party, but on cash and tax accounts. Under the
    approval threshold it is posted at once. Otherwise it changes no balance until request_approval has it approved."""

    evidence: list[Source] = Field(default=[], max_length=5000, description="Paths under files/, and ids of records")
    lines: list[_Line] = Field(min_length=1)  # type: ignore[assignment]

    def run(self, desk: Workbench) -> Json:
        for line in self.lines:
            desk.party(line.party)
        return super().run(desk)


class Escalate(acting.Escalate):
    """Refers one file or record to the controller, where the manual says to escalate. This does not end the close."""

    record: Source = Field(description="A path under files/, or the id of a voucher or a bank line")


class SubmitFindings(acting.SubmitFindings):
    """Gives the figure that task.md asks for. A later call replaces an earlier one."""

    findings: list[acting.NamedRecord] = Field(default=[], max_length=5000, description="Not needed, and not graded")

    def run(self, desk: Workbench) -> Json:
        desk.close.report([], self.tie_out_cents)
        return {"tie_out_cents": self.tie_out_cents}
