"""`tieout daemon`. It becomes Dagster's daemon, so that a service manager's signals reach that directly."""

import fcntl
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from typing import NoReturn

from pipeline.registers.operators import stored_operators
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress

EXAMPLE = ""


def declare(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace, workspace: Workspace) -> NoReturn:
    from pipeline.orchestration.automation import STARTED, automation
    from pipeline.orchestration.runs import close_dead_runs, code_location, open_instance
    from pipeline.orchestration.unattended import MonthlyBuild

    _ = workspace.require().key
    automation(workspace)  # Bad settings are refused here, and not in a log.
    _claim(workspace)
    with workspace.locked(), open_instance(workspace) as instance:
        close_dead_runs(instance, {})
        for operator in stored_operators(workspace):
            workspace.intake(operator.token).mkdir(exist_ok=True)

    schedule = MonthlyBuild.read(workspace)
    progress.info("Watching %s, and for sign-offs.", workspace.intake("OP_*"))
    progress.info("Building at `%s` (%s). Press Ctrl-C to stop.", schedule.cron, schedule.timezone)
    command = [sys.executable, "-P", "-m", "dagster._daemon", "run", "--log-level", "warning"]
    environment = {**os.environ, "TIEOUT_HOME": str(workspace.home), STARTED: str(time.time())}
    location = code_location(workspace)
    os.chdir(workspace.home / "dagster")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    os.execve(sys.executable, [*command, *location], environment)


def _claim(workspace: Workspace) -> None:
    """Two daemons on one instance would start each run twice. The lock lasts as long as this process."""
    lock = os.open(workspace.home / "daemon.lock", os.O_RDWR | os.O_CREAT, 0o600)
    os.set_inheritable(lock, True)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        raise Refused("A daemon is already running in this workspace.") from None
