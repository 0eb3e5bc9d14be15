"""What a stage is. It checks for itself that its input passed, and is skipped while its inputs and output stand."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from pipeline.workspace.atomic import new_folder
from pipeline.workspace.digests import code_version, digest, folder_digest
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress
from pipeline.workspace.stored import write_stored

REMIND_SECONDS = 15.0


class MonthOutcome(BaseModel):
    """What a stage found in one month of an operator's books. None of it may quote the books."""

    version: str = ""  # Changes with the month's content, and with no other month's.
    counts: dict[str, int] = {}
    passed: list[str] = []  # The checks that this month was held to, and passed.
    failures: dict[str, str] = {}  # Those that it failed, each with its cause.


class StageOutcome(BaseModel):
    """All of it reaches the logs, so none of it may quote the books."""

    counts: dict[str, int] = {}
    causes: list[str] = []  # What was passed over, and why.
    failures: dict[str, str] = {}  # The checks that failed, each with its cause.
    unreached: list[str] = []  # The checks that did not run, because an earlier one failed.
    tallies: dict[str, dict[str, int]] = {}  # For the report's plots.
    seconds: float = 0
    reused: bool = False
    # For Dagster, and left out of a build's result.
    version: str = Field(default="", exclude=True)
    months: dict[str, MonthOutcome] = Field(default={}, exclude=True)


class _Receipt(BaseModel):
    inputs: str
    output: str
    outcome: StageOutcome


class _Failed(Exception):
    """Leaves the last good output in its place."""


@contextmanager
def _announced(work: str) -> Iterator[None]:
    """Says that the work has begun, and then now and again that it is still going."""
    done, start = threading.Event(), time.monotonic()

    def remind() -> None:
        while not done.wait(REMIND_SECONDS):
            progress.info("  %s: still working after %d s", work, time.monotonic() - start)

    progress.info("%s ...", work)
    threading.Thread(target=remind, daemon=True).start()
    try:
        yield
    finally:
        done.set()


@dataclass(frozen=True)
class Stage:
    name: str
    checks: tuple[str, ...]
    run: Callable[[Workspace, str, Path], StageOutcome]  # Given the partition's key and an empty folder for its output.
    after: "Stage | None" = None
    inputs: Callable[[Workspace, str], object] = lambda workspace, key: None  # What it reads besides `after`.
    place: Callable[[Workspace, str], Path] | None = None  # Where the output goes, if not under work/.
    reusable: bool = True

    def folder(self, workspace: Workspace, key: str) -> Path:
        return self.place(workspace, key) if self.place else workspace.work(key) / self.name

    def execute(self, workspace: Workspace, key: str) -> StageOutcome:
        start = time.monotonic()
        upstream = self.after.passed(workspace, key) if self.after else None
        inputs = self._inputs(workspace, key, upstream)
        receipt = self._receipt(workspace, key, inputs) if self.reusable else None
        if receipt and self._intact(workspace, key, receipt):
            progress.info("%s %s: unchanged", key, self.name)
            return receipt.outcome.model_copy(update={"seconds": time.monotonic() - start, "reused": True})
        self._receipt_file(workspace, key).unlink(missing_ok=True)
        with _announced(f"{key} {self.name}"):
            with suppress(_Failed), new_folder(self.folder(workspace, key)) as folder:
                outcome = self.run(workspace, key, folder)
                if outcome.failures and self.place:
                    raise _Failed
            if not outcome.failures:
                receipt = _Receipt(inputs=inputs, output=folder_digest(self.folder(workspace, key)), outcome=outcome)
                write_stored(self._receipt_file(workspace, key), receipt)
        return outcome.model_copy(update={"seconds": time.monotonic() - start})

    def standing(self, workspace: Workspace, key: str) -> StageOutcome | None:
        """The last outcome, if running the stage again would change nothing."""
        try:
            receipt = self._current(workspace, key)
        except Refused:
            return None
        intact = self.reusable and self._intact(workspace, key, receipt)
        return receipt.outcome.model_copy(update={"reused": True}) if intact else None

    def passed(self, workspace: Workspace, key: str) -> str:
        """The digest of this stage's output. Refuses unless it, and all before it, passed on today's inputs."""
        receipt = self._current(workspace, key)
        if not self._intact(workspace, key, receipt):
            raise Refused(f"The output of {self.name} for {key} was changed. Run `tieout build`.")
        return receipt.output

    def _current(self, workspace: Workspace, key: str) -> _Receipt:
        upstream = self.after._current(workspace, key).output if self.after else None
        if receipt := self._receipt(workspace, key, self._inputs(workspace, key, upstream)):
            return receipt
        raise Refused(f"The stage {self.name} has not passed for {key} on the current inputs. Run `tieout build`.")

    def _inputs(self, workspace: Workspace, key: str, upstream: str | None) -> str:
        return digest(code_version(), workspace.key.fingerprint, upstream, self.inputs(workspace, key))

    def _intact(self, workspace: Workspace, key: str, receipt: _Receipt) -> bool:
        folder = self.folder(workspace, key)
        return folder.is_dir() and folder_digest(folder) == receipt.output

    def _receipt(self, workspace: Workspace, key: str, inputs: str) -> _Receipt | None:
        try:
            receipt = _Receipt.model_validate_json(self._receipt_file(workspace, key).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return receipt if receipt.inputs == inputs else None

    def _receipt_file(self, workspace: Workspace, key: str) -> Path:
        return workspace.work(key) / f"{self.name}.json"
