"""What a stage is. It checks for itself that its input passed, and reuses its output while that is sealed."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from pipeline.workspace.digests import digest
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress
from pipeline.workspace.store import Seal, SealedFolder, inputs_digest

REMIND_SECONDS = 15.0
_MEND = "Run `tieout build`, or the job build_tranche."
_NOTHING = digest({})  # The digest of an empty folder.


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
    name: str  # Its key in a build's result.
    checks: tuple[str, ...]
    run: Callable[[Workspace, str, Path], StageOutcome]  # Given a token or a label, and an empty folder to fill.
    after: "Stage | None" = None  # The stage that must have passed.
    inputs: Callable[[Workspace, str], object] = lambda workspace, key: None  # What it reads besides `after`.
    place: Callable[[Workspace, str], Path] | None = None  # Where the output goes, if not under work/.
    reusable: bool = True
    shown_as: str | None = None

    @property
    def title(self) -> str:
        """Its name in Dagster, in the logs and in the report."""
        return self.shown_as or self.name

    def folder(self, workspace: Workspace, key: str) -> Path:
        return self.place(workspace, key) if self.place else workspace.work(key) / self.name

    def execute(self, workspace: Workspace, key: str) -> StageOutcome:
        start = time.monotonic()
        output = self._output(workspace, key, self.after.passed(workspace, key) if self.after else None)
        if outcome := self._reused(output):
            progress.info("%s %s: unchanged", key, self.title)
        else:
            with _announced(f"{key} {self.title}"):
                outcome = self._make(workspace, key, output)
        return outcome.model_copy(update={"seconds": time.monotonic() - start})

    def cached_outcome(self, workspace: Workspace, key: str) -> StageOutcome | None:
        """The last outcome, if running the stage again would change nothing."""
        try:
            return self._reused(self._current(workspace, key)[0])
        except Refused:
            return None

    standing = cached_outcome  # The name that it was released under.

    def passed(self, workspace: Workspace, key: str) -> str:
        """The digest of this stage's output. Refuses unless it, and all before it, passed on today's inputs."""
        if not (seal := self._current(workspace, key)[0].reusable()):
            raise Refused(f"The output of {self.title} for {key} was changed. {_MEND}")
        return seal.output

    def _make(self, workspace: Workspace, key: str, output: SealedFolder) -> StageOutcome:
        with suppress(_Failed), output.filling() as folder:
            outcome = self.run(workspace, key, folder)
            if outcome.failures and self.place:
                raise _Failed
        if outcome.failures:
            return outcome
        return _versioned(outcome, output.seal(**dict(outcome)))

    def _reused(self, output: SealedFolder) -> StageOutcome | None:
        seal = output.reusable() if self.reusable else None
        return _versioned(StageOutcome.model_validate(seal.note | {"reused": True}), seal) if seal else None

    def _current(self, workspace: Workspace, key: str) -> tuple[SealedFolder, Seal]:
        output = self._output(workspace, key, self.after._current(workspace, key)[1].output if self.after else None)
        if seal := output.current():
            return output, seal
        raise Refused(f"The stage {self.title} has not passed for {key} on the current inputs. {_MEND}")

    def _output(self, workspace: Workspace, key: str, upstream: str | None) -> SealedFolder:
        inputs = inputs_digest(workspace.key.fingerprint, upstream, self.inputs(workspace, key))
        return SealedFolder(self.folder(workspace, key), workspace.work(key) / f"{self.name}.json", inputs)


def _versioned(outcome: StageOutcome, seal: Seal) -> StageOutcome:
    """A stage that only checks writes nothing, so it goes by what it checked."""
    version = seal.inputs if seal.output == _NOTHING else seal.output
    return outcome.model_copy(update={"version": outcome.version or version[:16]})
