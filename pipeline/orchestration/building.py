"""A whole build: every operator's stages, then the tranche's, then the report."""

import datetime
from dataclasses import dataclass, field
from typing import Literal

from books.problems import BadInput
from pipeline.build.report import render_report, report_file
from pipeline.build.stages import EVIDENCE, TASKS
from pipeline.intake.stages import OPERATOR_STAGES
from pipeline.orchestration.runs import Runner, runner
from pipeline.registers.operators import StoredOperator, stored_operators
from pipeline.registers.releases import latest_revision
from pipeline.registers.request import Request, refuse_if_released, request_file
from pipeline.registers.results import BuildResult, failures, result_file
from pipeline.registers.roster import no_consent, readable_operators, record_setback
from pipeline.workspace.atomic import write_private
from pipeline.workspace.errors import Refused, Stopped
from pipeline.workspace.home import Workspace, progress
from pipeline.workspace.pool import Cluster
from pipeline.workspace.stage import StageOutcome
from pipeline.workspace.stored import write_stored


def run_build(workspace: Workspace, tranche: str, request: Request) -> BuildResult:
    """The label of a recalled tranche builds its revision."""
    _ = workspace.key, Cluster.read(workspace)  # A wrong key or bad settings are refused before any write.
    _refuse_without_operators(workspace)
    with runner(workspace) as jobs:
        tranche = latest_revision(workspace, tranche)
        refuse_if_released(workspace, tranche)
        result_file(workspace, tranche).unlink(missing_ok=True)
        write_stored(request_file(workspace, tranche), request)
        books = _prepare_all(workspace, jobs)
        problems = workspace.problems.read_bytes() if books.left_out and workspace.problems.exists() else None
        nobody = books.left_out and not books.outcomes.keys() - books.left_out.keys()
        stages = {} if nobody else jobs.run("build_tranche", tranche)
        result = BuildResult(
            tranche=tranche,
            at=datetime.datetime.now(datetime.UTC).replace(microsecond=0),
            wanted=request.instances,
            status=_status(stages),
            operators=books.outcomes,
            left_out=books.left_out,
            stages=stages,
        )
        if problems and result.status != "failed":  # They matter more than the flags that a later scan put there.
            write_private(workspace.problems, problems)
        write_private(report_file(workspace, tranche), render_report(result))
        write_stored(result_file(workspace, tranche), result)
    if nobody and books.bad_input:
        raise BadInput("\n".join(result.setbacks))
    return result


def _refuse_without_operators(workspace: Workspace) -> None:
    if not (operators := stored_operators(workspace)):
        raise BadInput("This workspace has no operator. Run `tieout add` first.")
    if len(operators) == 1:
        _ = operators[0].settings


def _status(stages: dict[str, StageOutcome]) -> Literal["pending", "shortfall", "failed"]:
    failed = {(name, check) for name, outcome in stages.items() for check in outcome.failures}
    if not stages or failed - {(EVIDENCE.name, "has_months"), (TASKS.name, "enough_tasks")}:
        return "failed"
    return "shortfall" if failed else "pending"


@dataclass
class Prepared:
    outcomes: dict[str, dict[str, StageOutcome]] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    bad_input: bool = False

    def add(self, workspace: Workspace, jobs: Runner, operator: StoredOperator) -> None:
        """What is wrong with one operator's books is noted, and stops no other. A failure of the machine stops all."""
        record_setback(workspace, operator, [])
        try:
            _ = operator.settings, operator.exports
            if no_consent(workspace, operator):
                return
            self.outcomes[operator.token] = _operator_stages(workspace, jobs, operator.token)
            causes = failures(self.outcomes[operator.token])
        except Stopped:
            raise
        except (BadInput, Refused) as error:
            causes, self.bad_input = [str(error)], self.bad_input or isinstance(error, BadInput)
        if causes:
            self.left_out[operator.token] = causes
            record_setback(workspace, operator, causes)


def _prepare_all(workspace: Workspace, jobs: Runner) -> Prepared:
    books, before = Prepared(), None
    # Each operator's stages read the others' names, so they run again if one turns out to be unreadable.
    while before != (before := [operator.token for operator in readable_operators(workspace)]):
        for operator in stored_operators(workspace):
            if operator.token not in books.left_out:
                books.add(workspace, jobs, operator)
    return books


def _operator_stages(workspace: Workspace, jobs: Runner, token: str) -> dict[str, StageOutcome]:
    standing = {}
    for stage in OPERATOR_STAGES:
        if (outcome := stage.standing(workspace, token)) is None:
            return jobs.run("prepare_books", token)
        standing[stage.name] = outcome
    progress.info("%s: unchanged", token)
    return standing
