"""The assets and their jobs, bound to one workspace."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import dagster as dg

from pipeline.orchestration.assets.books import books
from pipeline.orchestration.assets.sources import SOURCES
from pipeline.orchestration.assets.tranches import BUILD, PUBLISH, TRANCHE_ASSETS
from pipeline.orchestration.redaction import redact_errors
from pipeline.workspace.atomic import sweep
from pipeline.workspace.home import Workspace, progress

PREPARE = "prepare_books"
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_JOBS = {
    PREPARE: "Ingests, validates, de-identifies and scans the months that you choose.",
    BUILD: "What `tieout build` runs. To build a new tranche, add its label as a partition.",
    PUBLISH: "What `tieout release` runs. It checks every gate itself.",
}
_SWEPT = {"work": 5, "candidates": 1, "released": 1, "operators": 3, "builds": 2}  # Each to this depth.


def definitions(workspace: Workspace) -> dg.Definitions:
    jobs = [
        dg.define_asset_job(name, dg.AssetSelection.groups(name), QUIET, description=text)
        for name, text in _JOBS.items()
    ]
    return dg.Definitions.merge(asset_definitions(workspace.home), dg.Definitions(jobs=jobs))


@cache  # Definitions that are merged may share an asset only as the very same object.
def asset_definitions(home: Path) -> dg.Definitions:
    bound = dg.with_resources([books, *TRANCHE_ASSETS], resources(home))
    return dg.Definitions(assets=[*SOURCES, *bound], executor=dg.in_process_executor)


def resources(home: Path) -> dict[str, dg.ResourceDefinition]:
    @dg.resource(description="The private workspace. A run holds its lock, so runs and commands take turns.")
    def workspace(context: dg.InitResourceContext) -> Iterator[Workspace]:
        opened = Workspace(home)
        with _progress_in(context.log), ExitStack() as stack:
            redact_errors(opened, "the workspace", lambda: stack.enter_context(_swept(opened.require())))
            yield opened

    return {"workspace": workspace}


@contextmanager
def _swept(workspace: Workspace) -> Iterator[None]:
    """Takes the lock, and removes what killed commands left."""
    with workspace.locked():
        for name, depth in _SWEPT.items():
            sweep(workspace.home / name, depth)
        yield


class _RunLog(logging.Handler):
    def __init__(self, log: logging.Logger) -> None:
        super().__init__()
        self._log = log

    def emit(self, record: logging.LogRecord) -> None:
        self._log.log(record.levelno, record.getMessage())


@contextmanager
def _progress_in(log: logging.Logger | None) -> Iterator[None]:
    """A run that no command is showing writes its progress to Dagster's log, and to standard error."""
    if progress.handlers or log is None:
        yield
        return
    progress.handlers, progress.propagate = [logging.StreamHandler(), _RunLog(log)], False
    progress.setLevel(logging.INFO)
    try:
        yield
    finally:
        progress.handlers = []
