"""What the grader of one month and that of several share."""

from collections.abc import Iterable, Mapping

from harness.close.controls import breaches
from harness.schema.results import Check, Status, Violation
from harness.schema.state import Entry
from harness.schema.task import Task

Outcomes = dict[str, bool | None]  # None: the check's prerequisite failed.
MISMATCH = "the task's files do not match its record; run `tieout verify`"
_STATUS: Mapping[bool | None, Status] = {True: "passed", False: "failed", None: "skipped"}


def lawful(task: Task, entries: Iterable[Entry]) -> tuple[list[Entry], list[Violation]]:
    """No door lets in an entry that breaks a control, but a state may also come from a file."""
    judged = [(entry, breaches(task, entry.adjustment, entry.entry_id)) for entry in entries]
    return [entry for entry, broken in judged if not broken], [v for _, broken in judged for v in broken]


def grouped(name: str, outcomes: Outcomes) -> Check:
    held = False if False in outcomes.values() else None if None in outcomes.values() else True
    checks = [Check(name=check, status=_STATUS[value]) for check, value in outcomes.items()]
    return Check(name=name, status=_STATUS[held], checks=checks)
