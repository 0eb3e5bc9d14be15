"""`tieout daemon`. It becomes Dagster's daemon, so that a service manager's signals reach that directly."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from typing import NoReturn

from pipeline.registers.operators import stored_operators
from pipeline.workspace.home import Workspace, progress

EXAMPLE = ""


def declare(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace, workspace: Workspace) -> NoReturn:
    from pipeline.orchestration.daemon.automation import STARTED, automation
    from pipeline.orchestration.monthly import MonthlyBuild
    from pipeline.orchestration.runs import close_dead_runs, open_instance
    from pipeline.orchestration.serving import claim_daemon, daemon_command

    _ = workspace.require().key
    automation(workspace)  # Bad settings are refused here, and not in a log.
    claim_daemon(workspace)
    with workspace.locked(), open_instance(workspace) as instance:
        close_dead_runs(instance, {})
        for operator in stored_operators(workspace):
            workspace.intake(operator.token).mkdir(exist_ok=True)
    schedule = MonthlyBuild.read(workspace)
    progress.info("Watching %s, and for sign-offs.", workspace.intake("OP_*"))
    progress.info("Building at `%s` (%s). Press Ctrl-C to stop.", schedule.cron, schedule.timezone)
    command = daemon_command(workspace)
    environment = {**os.environ, "TIEOUT_HOME": str(workspace.home), STARTED: str(time.time())}
    os.chdir(workspace.home / "dagster")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    os.execve(sys.executable, command, environment)
