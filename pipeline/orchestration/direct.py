"""Builds, releases and takes in files from this process: for the commands, and for a program with its own scheduler."""

import dagster as dg

from pipeline.build.build_log import begin_build
from pipeline.orchestration.assets.tranches import BUILD, PUBLISH, refuse_if_unbuildable, refuse_if_unscannable
from pipeline.orchestration.daemon.unattended import announce_build, announce_release, intake_events
from pipeline.orchestration.monthly import fewer_instances, monthly_request
from pipeline.orchestration.redaction import kind_of
from pipeline.orchestration.runs import runner
from pipeline.registers.releases import latest_revision
from pipeline.registers.request import Request
from pipeline.registers.results import BuildResult, failures, stored_result
from pipeline.release.stages import RELEASE, SIGN_OFF
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace


def run_build(workspace: Workspace, tranche: str, request: Request) -> BuildResult:
    """The label of a recalled tranche builds its revision."""
    refuse_if_unbuildable(workspace)
    refuse_if_unscannable(request)
    with runner(workspace) as jobs:
        tranche = latest_revision(workspace, tranche)
        begin_build(workspace, tranche, request)
        try:
            jobs.run(BUILD, tranche)
        except Refused:
            if not stored_result(workspace, tranche):  # With one, every operator was left out, and it says why.
                raise
        result = stored_result(workspace, tranche)
    assert result is not None
    return result


def build_monthly(workspace: Workspace, tranche: str) -> None:
    """What the job of this name does, with its notice."""
    with workspace.locked():
        if not (request := monthly_request(workspace, tranche)):
            return
        result = run_build(workspace, tranche, request)
        while instances := fewer_instances(workspace, result):
            result = run_build(workspace, tranche, request.model_copy(update={"instances": instances}))
    if result.status != "pending":
        raise Refused("\n".join(result.why_unfinished))
    announce_build(workspace, result)


def release_signed(workspace: Workspace, tranche: str) -> None:
    """What the job of this name does, with its notice. A candidate that is not signed is left to wait."""
    with runner(workspace) as jobs:
        outcomes = jobs.run(PUBLISH, tranche)
    if outcomes[SIGN_OFF.name].failures:
        return
    if refusals := failures(outcomes):
        raise Refused("\n".join(refusals))
    announce_release(workspace, tranche, outcomes[RELEASE.name].counts["tasks"])


def take_intake(workspace: Workspace, token: str, settled: str) -> None:
    """What the job of this name does, with its notices."""
    with runner(workspace) as jobs:
        try:
            for event in intake_events(workspace, jobs.instance, token, settled):
                jobs.instance.report_runless_asset_event(event)
        except dg.Failure as error:
            raise kind_of(error)(error.description) from None
