"""What the daemon's jobs do besides running assets, and the notices by which they say how they ended."""

from collections.abc import Iterator
from functools import partial

import dagster as dg

from pipeline.build.report import report_file
from pipeline.intake.arrivals import Taken, arrival_stamp, take_arrivals
from pipeline.intake.superseded import superseded
from pipeline.orchestration.assets.books import PreparedBooks
from pipeline.orchestration.assets.month_log import AssetEvent
from pipeline.orchestration.assets.sources import observe_roster
from pipeline.orchestration.daemon.notices import notify
from pipeline.orchestration.redaction import failure, redact_errors
from pipeline.registers.operators import stored_operator
from pipeline.registers.results import BuildResult
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace


def intake_events(workspace: Workspace, instance: dg.DagsterInstance, token: str, settled: str) -> Iterator[AssetEvent]:
    """Adds what waits in the intake folder, if it still is as it was when it `settled`, and prepares the books."""
    taken, books = redact_errors(workspace, token, partial(_take, workspace, token, settled)), PreparedBooks()
    if taken.added:
        yield from books.prepare(workspace, instance, stored_operator(workspace, token))
        yield from observe_roster(workspace, instance)
    if books.left_out:
        raise failure(Refused, f"The books of {token} did not pass: {'; '.join(books.left_out[token])}")


def _take(workspace: Workspace, token: str, settled: str) -> Taken:
    if arrival_stamp(workspace, token) != settled:
        return Taken()
    before = superseded(workspace, token)
    taken = take_arrivals(workspace, stored_operator(workspace, token))
    if taken.rejected:
        text = f"{token}: {taken.rejected} files cannot be added. They and the causes are in intake/{token}/rejected."
        notify(workspace, "files_rejected", text, operator=token, files=taken.rejected)
    for each in superseded(workspace, token):
        if each not in before:
            notify(workspace, "tasks_superseded", f"{each}.", operator=token, tranche=each.tranche, tasks=each.tasks)
    if taken.added:
        changes = ", ".join(f"{count:,} {change}" for change, count in taken.vouchers.items())
        text = f"{token}: {taken.added} files added. Vouchers: {changes}."
        notify(workspace, "files_added", text, operator=token, files=taken.added, vouchers=taken.vouchers)
    return taken


def announce_build(workspace: Workspace, result: BuildResult) -> None:
    tranche, left_out = result.tranche, f" Left out: {', '.join(result.left_out)}." if result.left_out else ""
    text = f"{tranche} has {result.wanted:,} tasks, and is ready for `tieout review {tranche}`.{left_out}"
    details = {"instances": result.wanted, "left_out": result.left_out, "report": report_file(workspace, tranche)}
    notify(workspace, "ready_for_review", text, tranche=tranche, **details)


def announce_release(workspace: Workspace, tranche: str, tasks: int) -> None:
    notify(workspace, "released", f"{tranche} is released, with {tasks:,} tasks.", tranche=tranche, instances=tasks)
