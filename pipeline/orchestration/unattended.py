"""The daemon's three jobs, as plain functions. Each says by a notice how it ended."""

import datetime
import zoneinfo

from dagster._utils.schedules import is_valid_cron_string
from pydantic import NonNegativeInt, PositiveInt, field_validator

from faults.injector.mix import Mix
from pipeline.build.report import report_file
from pipeline.intake.arrivals import arrival_stamp, take_arrivals
from pipeline.intake.superseded import superseded
from pipeline.orchestration.building import Prepared, run_build
from pipeline.orchestration.notices import notify
from pipeline.orchestration.runs import runner
from pipeline.registers.contents import candidates, contents
from pipeline.registers.operators import stored_operator
from pipeline.registers.releases import releases
from pipeline.registers.request import Request
from pipeline.registers.results import failures, stored_result
from pipeline.release.stages import RELEASE, SIGN_OFF
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace
from pipeline.workspace.settings import Section


class MonthlyBuild(Section):
    table = "schedule"

    cron: str = "0 2 5 * *"
    timezone: str = "UTC"
    instances: PositiveInt = 1000
    fewest_instances: PositiveInt | None = None
    seed: int = 0
    months_per_operator: PositiveInt = 6
    trajectories: NonNegativeInt = 0
    mix: Mix = Mix()

    @field_validator("cron")
    @classmethod
    def _five_fields(cls, cron: str) -> str:
        if not is_valid_cron_string(cron):
            raise ValueError('give five fields, such as "0 2 5 * *"')
        return cron

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return zoneinfo.ZoneInfo(name).key
        except (zoneinfo.ZoneInfoNotFoundError, OSError, ValueError):
            raise ValueError('give a time zone such as "Europe/Oslo"') from None


def take_intake(workspace: Workspace, token: str, settled: str) -> None:
    """Adds what waits in the intake folder, if it still is as it was when it `settled`, and prepares the books."""
    with runner(workspace) as jobs:
        if arrival_stamp(workspace, token) != settled:
            return
        before = superseded(workspace, token)
        taken, books = take_arrivals(workspace, stored_operator(workspace, token)), Prepared()
        if taken.added:
            books.add(workspace, jobs, stored_operator(workspace, token))
        restated = [each for each in superseded(workspace, token) if each not in before]
    if taken.rejected:
        text = f"{token}: {taken.rejected} files cannot be added. They and the causes are in intake/{token}/rejected."
        notify(workspace, "files_rejected", text, operator=token, files=taken.rejected)
    for each in restated:
        notify(workspace, "tasks_superseded", f"{each}.", operator=token, tranche=each.tranche, tasks=each.tasks)
    if taken.added:
        changes = ", ".join(f"{count:,} {change}" for change, count in taken.vouchers.items())
        text = f"{token}: {taken.added} files added. Vouchers: {changes}."
        notify(workspace, "files_added", text, operator=token, files=taken.added, vouchers=taken.vouchers)
    if books.left_out:
        raise Refused(f"The books of {token} did not pass: {'; '.join(books.left_out[token])}")


def scheduled_label(workspace: Workspace, day: datetime.date) -> str:
    """The day's month or, if that label is released, the next that is not."""
    released, month = releases(workspace), day.replace(day=1)
    while f"{month:%Y-%m}" in released:
        month = (month + datetime.timedelta(days=31)).replace(day=1)
    return f"{month:%Y-%m}"


def build_monthly(workspace: Workspace, tranche: str) -> None:
    """Builds up to review, and leaves alone the months that other candidates hold."""
    schedule = MonthlyBuild.read(workspace)
    with workspace.locked():
        last = stored_result(workspace, tranche)
        if last and last.status == "pending" and tranche in candidates(workspace):
            return  # Someone built it meanwhile, and may be reviewing it.
        request = Request(
            instances=schedule.instances,
            seed=schedule.seed,
            mix=schedule.mix,
            trajectories=schedule.trajectories,
            months_per_operator=schedule.months_per_operator,
            held=_held(workspace, tranche),
        )
        result = run_build(workspace, tranche, request)
        fewest = schedule.fewest_instances or schedule.instances
        # A smaller tranche has fewer clean months and other evidence, so it may fall short again.
        while result.status == "shortfall" and (tasks := result.tasks.counts.get("tasks", 0)) >= fewest:
            result = run_build(workspace, tranche, request.model_copy(update={"instances": tasks}))
    if result.status != "pending":
        raise Refused("\n".join([*result.setbacks, *failures(result.stages), *result.causes]))
    left_out = f" Left out: {', '.join(result.left_out)}." if result.left_out else ""
    text = f"{tranche} has {result.wanted:,} tasks, and is ready for `tieout review {tranche}`.{left_out}"
    details = {"instances": result.wanted, "left_out": result.left_out, "report": report_file(workspace, tranche)}
    notify(workspace, "ready_for_review", text, tranche=tranche, **details)


def _held(workspace: Workspace, tranche: str) -> dict[str, list[str]]:
    held: dict[str, list[str]] = {}
    for label in sorted(set(candidates(workspace)) - releases(workspace).keys() - {tranche}):
        for token, part in contents(workspace, label).items():
            held.setdefault(token, []).extend(part.months)
    return held


def release_signed(workspace: Workspace, tranche: str) -> None:
    """A sign-off on earlier content is no news: the candidate waits for its review."""
    with runner(workspace) as jobs:
        outcomes = jobs.run("release_tranche", tranche)
    if outcomes[SIGN_OFF.name].failures:
        return
    if refusals := failures(outcomes):
        raise Refused("\n".join(refusals))
    tasks = outcomes[RELEASE.name].counts["tasks"]
    notify(workspace, "released", f"{tranche} is released, with {tasks:,} tasks.", tranche=tranche, instances=tasks)
