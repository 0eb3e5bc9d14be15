"""The sensors and the schedule that `tieout daemon` runs. Tags and cursors hold tokens and labels only."""

import json
import logging
import os
import time
from collections.abc import Callable, Iterator

import dagster as dg

from pipeline.intake.arrivals import arrival_stamp
from pipeline.orchestration.definitions import definitions, redact_errors
from pipeline.orchestration.notices import Daemon, notify
from pipeline.orchestration.runs import QUIET, UNFINISHED
from pipeline.orchestration.unattended import MonthlyBuild, build_monthly, release_signed, scheduled_label, take_intake
from pipeline.registers.contents import candidates
from pipeline.registers.releases import releases
from pipeline.registers.review_log import ReviewLog
from pipeline.registers.roster import readable_operators
from pipeline.workspace.digests import digest
from pipeline.workspace.home import Workspace, progress

STARTED = "TIEOUT_DAEMON_STARTED"  # Differs from one start to the next, so a new daemon tries all that is undone.
_KEY, _STAMP, _FINAL = "tieout/key", "tieout/stamp", "tieout/final"
_RUNNING = dg.DefaultSensorStatus.RUNNING
_HOUR, _DAY = 3600, 86400


def tieout() -> dg.Definitions:
    """What the daemon and the web UI load: everything, for the workspace that TIEOUT_HOME names."""
    workspace = Workspace.locate()
    return dg.Definitions.merge(definitions(workspace), automation(workspace))


def automation(workspace: Workspace) -> dg.Definitions:
    intake = _job(workspace, "take_intake", lambda tags: take_intake(workspace, tags[_KEY], tags[_STAMP]))
    monthly = _job(workspace, "build_monthly", lambda tags: build_monthly(workspace, tags[_KEY]))
    release = _job(workspace, "release_signed", lambda tags: release_signed(workspace, tags[_KEY]))
    daemon, schedule = Daemon.read(workspace), MonthlyBuild.read(workspace)

    @dg.sensor(job=intake, minimum_interval_seconds=daemon.poll_seconds, default_status=_RUNNING)
    def arrived_files(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Adds the files in an intake folder once it has stood still. A file's own time may be a copy's."""
        before, now = json.loads(context.cursor or "{}"), {}
        for token in (operator.token for operator in readable_operators(workspace)):
            if stamp := arrival_stamp(workspace, token):
                since = now[stamp] = before.get(stamp, time.time())
                if stamp in before and time.time() - since >= daemon.settle_seconds:
                    yield from _request(context.instance, intake, {_KEY: token, _STAMP: stamp}, stamp, _DAY)
        context.update_cursor(json.dumps(now))

    @dg.schedule(
        schedule.cron,
        job=monthly,
        execution_timezone=schedule.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def monthly_build(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Builds the month's tranche up to review. It never replaces a candidate that someone may be reading."""
        tranche = scheduled_label(workspace, context.scheduled_execution_time.date())
        if tranche in candidates(workspace) or _under_way(context.instance, monthly, tranche):
            return dg.SkipReason(f"{tranche} is built already, or is being built.")
        return dg.RunRequest(tags={_KEY: tranche})

    @dg.sensor(job=monthly, minimum_interval_seconds=daemon.poll_seconds, default_status=_RUNNING)
    def stopped_build(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Goes on with a monthly build that was killed, or that the machine stopped."""
        for run in context.instance.get_runs(dg.RunsFilter(job_name=monthly.name), limit=1):
            if run.status == dg.DagsterRunStatus.FAILURE and _FINAL not in run.tags and _KEY in run.tags:
                yield from _request(context.instance, monthly, {_KEY: run.tags[_KEY]}, None, _HOUR)

    @dg.sensor(job=release, minimum_interval_seconds=daemon.poll_seconds, default_status=_RUNNING)
    def signed_candidates(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Releases what is signed. The release checks every gate itself."""
        for tranche, state in _signed(workspace).items():
            yield from _request(context.instance, release, {_KEY: tranche}, state, _DAY)

    sensors = [arrived_files, stopped_build, *([signed_candidates] if daemon.release else [])]
    return dg.Definitions(jobs=[intake, monthly, release], sensors=sensors, schedules=[monthly_build])


def _signed(workspace: Workspace) -> dict[str, object]:
    """The candidates to try, each with what, once changed, makes another try worth while."""
    log, released = ReviewLog(workspace), releases(workspace)
    copying = {label for label in released if (workspace.work(label) / "units").exists()}  # Killed in mid-release.
    return {
        tranche: (sign_off, (workspace.candidate(tranche) / "manifest.json").stat().st_mtime_ns)
        for tranche in candidates(workspace)
        if (tranche not in released or tranche in copying) and (sign_off := log.sign_off(tranche))
    }


def _request(
    instance: dg.DagsterInstance, job: dg.JobDefinition, tags: dict[str, str], state: object, retry_seconds: int
) -> Iterator[dg.RunRequest]:
    """Dagster runs each key once. So the same work is tried again only on a new state, start, hour or day."""
    if not _under_way(instance, job, tags[_KEY]):
        key = digest(tags, state, os.environ.get(STARTED), time.time() // retry_seconds)
        yield dg.RunRequest(run_key=key, tags=tags)


def _under_way(instance: dg.DagsterInstance, job: dg.JobDefinition, key: str) -> bool:
    return bool(instance.get_runs_count(dg.RunsFilter(job_name=job.name, statuses=UNFINISHED, tags={_KEY: key})))


def _job(workspace: Workspace, name: str, work: Callable[[dict[str, str]], None]) -> dg.JobDefinition:
    @dg.op(name=f"{name}_step")
    def step(context: dg.OpExecutionContext) -> None:
        progress.handlers, progress.propagate = [logging.StreamHandler()], False
        progress.setLevel(logging.INFO)
        tags = dict(context.run.tags)
        if _KEY not in tags:
            raise dg.Failure(f"Give the tag {_KEY}: an operator's token, or a tranche's label.")
        try:
            redact_errors(workspace, tags[_KEY], lambda: work(tags))
        except dg.Failure as failure:
            if failure.metadata["kind"].value != "Stopped":
                context.instance.add_run_tags(context.run.run_id, {_FINAL: "true"})
            notify(workspace, "failed", f"{name} for {tags[_KEY]}: {failure.description}", job=name, key=tags[_KEY])
            raise

    @dg.job(name=name, executor_def=dg.in_process_executor, config=QUIET)
    def job() -> None:
        step()

    return job
