"""The daemon's three jobs. Two are the assets' own jobs, with hooks that send the notices."""

from collections.abc import Iterator
from functools import partial

import dagster as dg

from books.problems import BadInput
from pipeline.build.stages import BUILD_STAGES, SCAN_CANDIDATE
from pipeline.orchestration.assets.tranches import BUILD, PUBLISH, build_request
from pipeline.orchestration.daemon.notices import notify
from pipeline.orchestration.daemon.unattended import announce_build, announce_release, intake_events
from pipeline.orchestration.definitions import QUIET, resources
from pipeline.orchestration.monthly import fewer_instances
from pipeline.orchestration.redaction import failure, kind_of, redact_errors
from pipeline.registers.releases import releases
from pipeline.registers.results import stored_result
from pipeline.release.stages import RELEASE, SIGN_OFF
from pipeline.workspace.errors import Stopped
from pipeline.workspace.home import Workspace

KEY = "tieout/key"  # An operator's token, or a tranche's label.
STAMP = "tieout/stamp"  # Of the intake folder, once it stood still.
INSTANCES = "tieout/instances"  # The size to go on with, after a shortfall.
FINAL = "tieout/final"  # Marks a failure that trying again would not mend.
_BUILD_STEPS = {stage.title for stage in BUILD_STAGES}


def monthly_config(instances: int | None = None) -> dict[str, object]:
    return {**QUIET, "ops": {build_request.op.name: {"config": {"scheduled": True, "instances": instances}}}}


@dg.success_hook(required_resource_keys={"workspace"})
def announce_success(context: dg.HookContext) -> None:
    workspace, tranche = context.resources.workspace, _key(context)
    redact_errors(workspace, tranche, partial(_announce_success, context, workspace, tranche))


def _announce_success(context: dg.HookContext, workspace: Workspace, tranche: str) -> None:
    if context.op.name == SCAN_CANDIDATE.title and (result := stored_result(workspace, tranche)):
        announce_build(workspace, result)
    elif context.op.name == RELEASE.title:
        announce_release(workspace, tranche, len(releases(workspace)[tranche].tasks))


@dg.failure_hook(required_resource_keys={"workspace"})
def announce_failure(context: dg.HookContext) -> None:
    workspace, key = context.resources.workspace, _key(context)
    redact_errors(workspace, key, partial(_announce_failure, context, workspace, key))


def _announce_failure(context: dg.HookContext, workspace: Workspace, key: str) -> None:
    job, step, error = context.job_name, context.op.name, context.op_exception
    cause = error.description if isinstance(error, dg.Failure) else "it was stopped"
    if kind_of(error) is not Stopped:
        if step == SIGN_OFF.title:
            return  # A sign-off on earlier content is no news: the candidate waits for its review.
        if step in _BUILD_STEPS and (result := stored_result(workspace, key)):
            if instances := fewer_instances(workspace, result):
                context.instance.add_run_tags(context.run_id, {INSTANCES: str(instances)})
                return
            cause = "\n".join(result.why_unfinished) if result.status != "pending" else cause
        context.instance.add_run_tags(context.run_id, {FINAL: "true"})
    notify(workspace, "failed", f"{job} for {key}: {cause}", job=job, key=key)


def _key(context: dg.HookContext) -> str:
    run = context.instance.get_run_by_id(context.run_id)
    return key_of(run) if run else ""


def key_of(run: dg.DagsterRun) -> str:
    return run.tags.get("dagster/partition") or run.tags.get(KEY, "")


@dg.op
def add_arrivals(context: dg.OpExecutionContext, workspace: dg.ResourceParam[Workspace]) -> Iterator[object]:
    tags = context.run.tags
    if not {KEY, STAMP} <= tags.keys():
        raise failure(BadInput, f"Give the tags {KEY} and {STAMP}, as the sensor arrived_files does.")
    yield from intake_events(workspace, context.instance, tags[KEY], tags[STAMP])
    yield dg.Output(None)


def intake_job(workspace: Workspace) -> dg.JobDefinition:
    @dg.job(
        resource_defs=resources(workspace.home),
        executor_def=dg.in_process_executor,
        config=QUIET,
        hooks={announce_failure},
    )
    def take_intake() -> None:
        """Adds the files that wait in one operator's intake folder, and prepares its books."""
        add_arrivals()

    return take_intake


build_monthly = dg.define_asset_job(
    "build_monthly",
    dg.AssetSelection.groups(BUILD),
    description="Builds a tranche by [schedule] in settings.toml, up to review, and sends a notice.",
    config=monthly_config(),
    hooks={announce_success, announce_failure},
)
release_signed = dg.define_asset_job(
    "release_signed",
    dg.AssetSelection.groups(PUBLISH),
    description="Releases a signed candidate, and sends a notice.",
    config=QUIET,
    hooks={announce_success, announce_failure},
)
