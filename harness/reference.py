"""Gives a whole answer through the tools, as any agent would have to."""

from collections.abc import Collection

from harness.environment import Call, Environment, Reply
from harness.schema.state import CHECKLIST
from harness.schema.submission import Adjustment, Submission, is_path
from harness.schema.tables import ALL_IDS
from harness.schema.task import Task

_TABLES = {letter: (table, column) for table, (column, letter) in ALL_IDS.items()}


def play(environment: Environment, answer: Submission) -> list[tuple[Call, Reply]]:
    months = zip(Task.read(environment.folder).months, answer.by_month(), strict=False)
    return [step for task, month in months for step in _play_month(environment, task, month)]


def _play_month(environment: Environment, task: Task, answer: Submission) -> list[tuple[Call, Reply]]:
    """Does what the records at hand allow and tries to finish. If more arrive, it then does the rest."""
    steps: list[tuple[Call, Reply]] = []

    def call(tool: str, **arguments: object) -> Reply:
        steps.append((Call(tool=tool, arguments=arguments), environment.step(tool, arguments)))
        return steps[-1][1]

    def look_at(record: str) -> None:
        table, column = _TABLES.get(record[:1], _TABLES["V"])
        if is_path(record):
            call("read_file", path=record)
        elif table == "journal":
            call("get_gl_entries", voucher_id=record)
        elif table == "bank_lines":
            call("search_bank_transactions", text=record)
        elif table in ("documents", "messages"):
            call("read_document", document_id=record)
        else:
            call("query_ledger", sql=f"FROM {table} WHERE {column} = '{record}'")

    def book(adjustment: Adjustment) -> None:
        for record in adjustment.evidence:
            look_at(record)
        entry = call("propose_journal_entry", **adjustment.model_dump(mode="json", exclude={"approved_by"})).result
        if entry and entry["status"] == "awaiting_approval":
            call("request_approval", entry_id=entry["entry_id"], approver=adjustment.approved_by or "controller")

    def report(hidden: Collection[str], figure: int | None) -> None:
        findings = [finding.model_dump() for finding in answer.findings or [] if finding.record not in hidden]
        call("submit_findings", findings=findings, tie_out_cents=figure)

    late = set(task.arrivals)
    call("read_document", document_id="task.md")
    call("read_document", document_id="policy.md")
    for finding in answer.findings or []:
        if finding.record not in late:
            look_at(finding.record)
    for correction in answer.corrections:
        call("correct_record", **{"reason": "The policy calls for this", **correction.model_dump(exclude_none=True)})
    first = [adjustment for adjustment in answer.adjustments if late.isdisjoint(adjustment.evidence)]
    for adjustment in first:
        book(adjustment)
    call("update_checklist", items=list(CHECKLIST))
    if late.difference(environment.state.late):
        lines = (line for entry in environment.state.entries if entry.stands for line in entry.adjustment.lines)
        report(late, task.figure(task.effect(lines)))
    if late.difference(environment.state.late):
        call("close_period", decision=answer.decision)

    for adjustment in answer.adjustments:
        if adjustment not in first:
            book(adjustment)
    if answer.matches or answer.outstanding:
        call("update_reconciliation", **answer.model_dump(include={"matches", "outstanding"}))
    for escalation in answer.escalations:
        look_at(escalation.record)
        call("escalate", record=escalation.record, reason=escalation.reason or "The policy says to escalate this")
    if answer.release:
        call("release_payments", payments=answer.release)
    report((), answer.tie_out_cents)
    call("close_period", decision=answer.decision)
    return steps
