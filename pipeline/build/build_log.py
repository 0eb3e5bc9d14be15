"""A build's record, kept as its stages end. The result and the report exist only while they describe the last build."""

import datetime
from pathlib import Path
from typing import Literal

from books.problems import BadInput
from pipeline.build.report import render_report, report_file
from pipeline.build.stages import BUILD_STAGES, MONTHS, TASKS
from pipeline.registers.releases import latest_revision
from pipeline.registers.request import Request, refuse_if_released, request_file, stored_request
from pipeline.registers.results import BuildResult, result_file
from pipeline.workspace.atomic import write_private
from pipeline.workspace.home import Workspace
from pipeline.workspace.stage import Stage, StageOutcome
from pipeline.workspace.stored import read_stored, write_stored

_SHORTFALLS = {(MONTHS.name, "has_months"), (TASKS.name, "enough_tasks")}


def begin_build(workspace: Workspace, tranche: str, request: Request) -> None:
    if (revision := latest_revision(workspace, tranche)) != tranche:
        raise BadInput(f"{tranche} is recalled. Build its revision, {revision}.")
    refuse_if_released(workspace, tranche)
    _withdraw_result(workspace, tranche)
    for path in (_draft_file(workspace, tranche), _problems_file(workspace, tranche)):
        path.unlink(missing_ok=True)
    write_stored(request_file(workspace, tranche), request)


def note_operators(
    workspace: Workspace, tranche: str, outcomes: dict[str, dict[str, StageOutcome]], left_out: dict[str, list[str]]
) -> BuildResult | None:
    """The build's result, if it ends here because every operator is left out."""
    draft = _draft(workspace, tranche).model_copy(update={"operators": outcomes, "left_out": left_out})
    if left_out and workspace.problems.exists():
        write_private(_problems_file(workspace, tranche), workspace.problems.read_bytes())
    write_stored(_draft_file(workspace, tranche), draft)
    return _finish(workspace, draft) if left_out and outcomes.keys() <= left_out.keys() else None


def run_stage(workspace: Workspace, tranche: str, stage: Stage) -> StageOutcome:
    """Runs one of BUILD_STAGES. The last one ends the build, and so does one that fails a check."""
    draft = _draft(workspace, tranche)
    earlier = [each.name for each in BUILD_STAGES[: BUILD_STAGES.index(stage)]]
    outcome = stage.execute(workspace, tranche)
    _withdraw_result(workspace, tranche)
    draft.stages = {name: each for name, each in draft.stages.items() if name in earlier} | {stage.name: outcome}
    write_stored(_draft_file(workspace, tranche), draft)
    if outcome.failures or stage is BUILD_STAGES[-1]:
        _finish(workspace, draft)
    return outcome


def _finish(workspace: Workspace, draft: BuildResult) -> BuildResult:
    result = draft.model_copy(update={"at": _now(), "status": _status(draft.stages)})
    problems = _problems_file(workspace, result.tranche)
    if problems.exists() and result.status != "failed":  # They matter more than the flags that a later scan put there.
        write_private(workspace.problems, problems.read_bytes())
    write_private(report_file(workspace, result.tranche), render_report(result))
    write_stored(result_file(workspace, result.tranche), result)
    return result


def _status(stages: dict[str, StageOutcome]) -> Literal["pending", "shortfall", "failed"]:
    failed = {(name, check) for name, outcome in stages.items() for check in outcome.failures}
    if not stages or failed - _SHORTFALLS:
        return "failed"
    return "shortfall" if failed else "pending"


def _draft(workspace: Workspace, tranche: str) -> BuildResult:
    wanted = stored_request(workspace, tranche).instances
    return read_stored(_draft_file(workspace, tranche), BuildResult) or BuildResult(
        tranche=tranche, at=_now(), wanted=wanted, status="failed", operators={}, left_out={}, stages={}
    )


def _withdraw_result(workspace: Workspace, tranche: str) -> None:
    for path in (result_file(workspace, tranche), report_file(workspace, tranche)):
        path.unlink(missing_ok=True)


def _draft_file(workspace: Workspace, tranche: str) -> Path:
    return workspace.work(tranche) / "result.json"


def _problems_file(workspace: Workspace, tranche: str) -> Path:
    """The private values behind the operators that were left out."""
    return workspace.work(tranche) / workspace.problems.name


def _now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC).replace(microsecond=0)
