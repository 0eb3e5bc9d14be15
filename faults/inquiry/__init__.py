"""Plans the scripted demonstrator's inquiry with the blind auditor. It is given a task's folder and nothing else."""

from pathlib import Path

from faults.auditor import OutOfSteps
from faults.inquiry import billing, close, settlements
from faults.inquiry.prose import policy_in
from faults.inquiry.sums import Unexplained
from faults.profiles import FAMILY_PROFILES
from harness.schema.inquiry import Inquiry
from harness.schema.task import Task

_PLANNERS = {"close": close.inquiry, "billing": billing.inquiry, "settlements": settlements.inquiry}


def plan_inquiry(folder: Path) -> Inquiry | None:
    """None for a full close, and where the auditor cannot show its way to an answer."""
    task = Task.read(folder)
    if task.has_files:
        return None
    policy = policy_in((folder / "ledger" / "policy.md").read_text("utf-8"))
    try:
        return _PLANNERS[FAMILY_PROFILES[task.terms.family].auditor](task, policy)
    except (OutOfSteps, Unexplained):
        return None
