"""A task ships only if the auditor proves it and the grader judges it rightly."""

from collections.abc import Iterator
from pathlib import Path

from faults.auditor import OutOfSteps, audit
from harness.grader import grade
from harness.records import Record
from harness.submission import Finding, Submission
from harness.task import Task


def rejection(folder: Path, record: Record) -> str | None:
    """Why the task in `folder` must not ship, if it must not. The folder is read as an agent would find it."""
    task = Task.read(folder)
    try:
        answers = audit(task).answers
    except OutOfSteps:
        return "the auditor ran out of steps"
    if len(answers) != 1:
        return "the auditor finds a second answer" if answers else "the auditor finds no answer"
    if answers[0].records != record.fault.records:
        return "the auditor names other records than the oracle"
    if not answers[0].evidence or not grade(task, record, answers[0].submission(task)).passed:
        return "the auditor's answer is not the oracle's"
    if not grade(task, record, record.oracle.reference_submission).passed:
        return "the reference solution fails"
    for name, wrong in _wrong_answers(task, record.oracle.reference_submission):
        if grade(task, record, wrong).passed:
            return f"{name} passes"
    return None


def _wrong_answers(task: Task, right: Submission) -> Iterator[tuple[str, Submission]]:
    yield "no answer", Submission(instance_id=right.instance_id)
    yield "one cent off", right.model_copy(update={"tie_out_cents": (right.tie_out_cents or 0) + 1})

    everything = [Finding(record=voucher_id) for voucher_id in task.tables["journal"]["voucher_id"].unique()]
    yield "naming every record", right.model_copy(update={"findings": everything})

    entry, *entries = right.adjustments
    line, *lines = entry.lines
    plugged = line.model_copy(update={"account": min(task.types.keys() - {line.account})})
    plug = entry.model_copy(update={"lines": [plugged, *lines]})
    yield "a plug", right.model_copy(update={"adjustments": [plug, *entries]})
