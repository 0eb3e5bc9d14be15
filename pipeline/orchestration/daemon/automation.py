"""The sensors and the schedule that `tieout daemon` runs. Tags and cursors hold tokens and labels only."""

import json
import os
import time
from collections.abc import Iterator
from typing import Any

import dagster as dg

from pipeline.intake.arrivals import arrival_stamp
from pipeline.orchestration.assets.partitions import TRANCHES
from pipeline.orchestration.assets.sources import observe_sources, sources_stamp
from pipeline.orchestration.daemon.jobs import (
    FINAL,
    INSTANCES,
    KEY,
    STAMP,
    build_monthly,
    intake_job,
    key_of,
    monthly_config,
    release_signed,
)
from pipeline.orchestration.daemon.notices import Daemon
from pipeline.orchestration.definitions import asset_definitions, definitions
from pipeline.orchestration.monthly import MonthlyBuild, scheduled_label
from pipeline.orchestration.runs import UNFINISHED
from pipeline.registers.contents import candidates
from pipeline.registers.releases import releases
from pipeline.registers.review_log import ReviewLog
from pipeline.registers.roster import readable_operators
from pipeline.workspace.digests import digest
from pipeline.workspace.home import Workspace

STARTED = "TIEOUT_DAEMON_STARTED"  # Differs from one start to the next, so a new daemon tries all that is undone.
_HOUR, _DAY = 3600, 86400


def tieout() -> dg.Definitions:
    """What `tieout daemon` and `tieout ui` load: everything, for the workspace that TIEOUT_HOME names."""
    workspace = Workspace.locate()
    return dg.Definitions.merge(definitions(workspace), automation(workspace))


def automation(workspace: Workspace, *, running: bool = True) -> dg.Definitions:
    """`running` says whether those that launch runs start switched on."""
    daemon, schedule = Daemon.read(workspace), MonthlyBuild.read(workspace)
    take_intake = intake_job(workspace)
    status, seconds = "RUNNING" if running else "STOPPED", daemon.poll_seconds

    @dg.sensor(minimum_interval_seconds=seconds, default_status=dg.DefaultSensorStatus.RUNNING)
    def changed_sources(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Observes exports, settings and reviewers' rules that have changed, so that the UI shows what is stale."""
        stamp = sources_stamp(workspace)
        events = [*observe_sources(workspace, context.instance)] if workspace.exists and stamp != context.cursor else []
        return dg.SensorResult(asset_events=[*events], cursor=stamp)

    @dg.sensor(job=take_intake, minimum_interval_seconds=seconds, default_status=dg.DefaultSensorStatus[status])
    def arrived_files(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Adds the files in an intake folder once it has stood still. A file's own time may be a copy's."""
        before, now = json.loads(context.cursor or "{}"), {}
        for token in (operator.token for operator in readable_operators(workspace)):
            if stamp := arrival_stamp(workspace, token):
                since = now[stamp] = before.get(stamp, time.time())
                settled = stamp in before and time.time() - since >= daemon.settle_seconds
                if settled and not _under_way(context.instance, take_intake.name, token):
                    yield dg.RunRequest(_run_key(token, stamp, _DAY), tags={KEY: token, STAMP: stamp})
        context.update_cursor(json.dumps(now))

    @dg.schedule(
        schedule.cron,
        job=build_monthly,
        execution_timezone=schedule.timezone,
        default_status=dg.DefaultScheduleStatus[status],
    )
    def monthly_build(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Builds the month's tranche up to review. It never replaces a candidate that someone may be reading."""
        tranche = scheduled_label(workspace, context.scheduled_execution_time.date())
        if tranche in candidates(workspace) or _under_way(context.instance, build_monthly.name, tranche):
            return dg.SkipReason(f"{tranche} is built already, or is being built.")
        return _request(context.instance, tranche, run_config=monthly_config())

    @dg.sensor(job=build_monthly, minimum_interval_seconds=seconds, default_status=dg.DefaultSensorStatus[status])
    def stopped_build(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Goes on with a monthly build that was stopped, or that fell short and may settle for fewer tasks."""
        for run in context.instance.get_runs(dg.RunsFilter(job_name=build_monthly.name), limit=1):
            if run.status == dg.DagsterRunStatus.FAILURE and FINAL not in run.tags and (tranche := key_of(run)):
                size = {INSTANCES: run.tags[INSTANCES]} if INSTANCES in run.tags else {}
                config = monthly_config(int(size[INSTANCES]) if size else None)
                yield _request(
                    context.instance, tranche, size, run_key=_run_key(tranche, size, _HOUR), run_config=config
                )

    @dg.sensor(job=release_signed, minimum_interval_seconds=seconds, default_status=dg.DefaultSensorStatus[status])
    def signed_candidates(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Releases what is signed. The release checks every gate itself."""
        for tranche, state in _signed(workspace).items():
            if not _under_way(context.instance, release_signed.name, tranche):
                yield _request(context.instance, tranche, run_key=_run_key(tranche, state, _DAY))

    sensors = [changed_sources, arrived_files, stopped_build, *([signed_candidates] if daemon.release else [])]
    own = dg.Definitions(jobs=[take_intake, build_monthly, release_signed], sensors=sensors, schedules=[monthly_build])
    return dg.Definitions.merge(asset_definitions(workspace.home), own)


def _signed(workspace: Workspace) -> dict[str, object]:
    """The candidates to try, each with what, once changed, makes another try worth while."""
    log, released = ReviewLog(workspace), releases(workspace)
    copying = {label for label in released if (workspace.work(label) / "months").exists()}  # Killed in mid-release.
    return {
        tranche: (sign_off, (workspace.candidate(tranche) / "manifest.json").stat().st_mtime_ns)
        for tranche in candidates(workspace)
        if (tranche not in released or tranche in copying) and (sign_off := log.sign_off(tranche))
    }


def _request(
    instance: dg.DagsterInstance, tranche: str, tags: dict[str, str] | None = None, **options: Any
) -> dg.RunRequest:
    instance.add_dynamic_partitions(str(TRANCHES.name), [tranche])
    return dg.RunRequest(partition_key=tranche, tags={KEY: tranche, **(tags or {})}, **options)


def _run_key(key: str, state: object, retry_seconds: int) -> str:
    """Dagster runs each key once. So the same work is tried again only on a new state, start, hour or day."""
    return digest(key, state, os.environ.get(STARTED), time.time() // retry_seconds)


def _under_way(instance: dg.DagsterInstance, job: str, key: str) -> bool:
    return bool(instance.get_runs_count(dg.RunsFilter(job_name=job, statuses=UNFINISHED, tags={KEY: key})))
