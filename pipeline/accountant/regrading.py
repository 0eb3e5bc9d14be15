"""A stamp says how attempts fare with the released grader, which may accept more than the candidate's did."""

from dataclasses import replace
from pathlib import Path

from harness.calibration.results.runs import Attempt, Run
from harness.calibration.results.trajectories import read_trajectory
from harness.grading.grader import grade_state
from harness.schema.task import Task
from harness.tranche import read_records
from tranches.assembly.reviewed import Reviewed


def regraded(candidate: Path, reviewed: Reviewed, run: Run) -> Run:
    """With `passed` worked out again, where a task has gained an answer."""
    records = read_records(candidate / "graders") if reviewed.other_answers else []
    changed = {r.instance_id: reviewed.applied_to(r) for r in records if r.instance_id in reviewed.other_answers}

    def again(attempt: Attempt) -> Attempt:
        if not (attempt.instance_id in changed and attempt.trajectory and attempt.matters):
            return attempt
        task = Task.read(candidate / "tasks" / attempt.instance_id)
        state = read_trajectory(run.folder / attempt.trajectory).state
        return attempt.model_copy(update={"passed": grade_state(task, changed[attempt.instance_id], state).passed})

    return replace(run, attempts=list(map(again, run.attempts)))
