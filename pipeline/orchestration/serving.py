"""Dagster's own programs on a workspace: its daemon, and its web UI with what that needs beside it."""

import fcntl
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from pipeline.orchestration import internals
from pipeline.orchestration.assets.sources import observe_sources, sources_stamp
from pipeline.orchestration.runs import LOCATION, code_location, dagster_home, open_instance
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace

_TRIES, _PAUSE_SECONDS = 5, 0.05  # The web UI holds the daemon's lock for an instant whenever it looks at it.


def daemon_command(workspace: Workspace) -> list[str]:
    program = [sys.executable, "-P", "-m", internals.DAEMON_MODULE]
    return [*program, "run", "--log-level", "warning", *code_location(workspace)]


def web_command(workspace: Workspace, host: str, port: int) -> list[str]:
    program = [sys.executable, "-P", "-m", "dagster_webserver", "--host", host, "--port", str(port)]
    return [*program, "--dagster-log-level", "warning", "--code-server-log-level", "warning", *code_location(workspace)]


def claim_daemon(workspace: Workspace) -> None:
    """Two daemons on one instance would start each run twice. The claim lasts as long as this process."""
    for _ in range(_TRIES):
        if (lock := _daemon_lock(workspace, fcntl.LOCK_EX)) is not None:
            os.set_inheritable(lock, True)
            return
        time.sleep(_PAUSE_SECONDS)
    raise Refused("A daemon is already running in this workspace.")


@contextmanager
def standing_in_for_daemon(workspace: Workspace) -> Iterator[Callable[[], None]]:
    """Gives a function to call every few seconds.

    While no daemon runs, it runs backfills and observes the sources, which the web UI needs. It adds, builds and
    releases nothing by itself.
    """
    observed, runs_backfills = "", False

    def attend() -> None:
        nonlocal observed, runs_backfills
        if _daemon_runs(workspace):
            backfills.close()
            runs_backfills = False
            return
        if observed != (observed := sources_stamp(workspace)):
            for event in observe_sources(workspace, instance):
                instance.report_runless_asset_event(event)
        if not runs_backfills:
            backfills.enter_context(internals.backfill_daemon(instance, *LOCATION, dagster_home(workspace)))
            runs_backfills = True

    with open_instance(workspace) as instance, ExitStack() as backfills:
        yield attend


def _daemon_runs(workspace: Workspace) -> bool:
    if (lock := _daemon_lock(workspace, fcntl.LOCK_SH)) is not None:
        os.close(lock)
    return lock is None


def _daemon_lock(workspace: Workspace, mode: int) -> int | None:
    lock = os.open(workspace.home / "daemon.lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock
