"""How a tranche's last build ended. It quotes nothing from the books."""

import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pipeline.workspace.home import Workspace
from pipeline.workspace.stage import StageOutcome
from pipeline.workspace.stored import read_stored

WORDS_KEPT = "words_kept_percent"  # One of the counts of an operator's de-identified books.


class BuildResult(BaseModel):
    format_version: Literal[1] = 1
    tranche: str
    at: datetime.datetime
    wanted: int
    status: Literal["pending", "shortfall", "failed"]
    operators: dict[str, dict[str, StageOutcome]]  # By token, then by stage.
    left_out: dict[str, list[str]]  # The operators whose books did not pass, and why.
    stages: dict[str, StageOutcome]

    @property
    def tasks(self) -> StageOutcome:
        return self.stages.get("certified_tasks", StageOutcome())

    @property
    def causes(self) -> list[str]:
        return [cause for outcome in self.stages.values() for cause in outcome.causes]

    @property
    def seconds(self) -> dict[str, float]:
        """By stage. An operator's stages are summed over the operators."""
        seconds: dict[str, float] = {}
        for outcomes in (*self.operators.values(), self.stages):
            for name, outcome in outcomes.items():
                seconds[name] = seconds.get(name, 0) + outcome.seconds
        return seconds

    @property
    def words_kept(self) -> dict[str, int]:
        """The percentage, by operator."""
        made = {token: outcomes.get("deidentified_books", StageOutcome()) for token, outcomes in self.operators.items()}
        return {token: outcome.counts[WORDS_KEPT] for token, outcome in made.items() if WORDS_KEPT in outcome.counts}

    @property
    def warnings(self) -> list[str]:
        """From the contracts and the scans on the operators' books. They stop no build."""
        checks = ("validated_books", "scanned_books")
        checked = (outcomes.get(name, StageOutcome()) for outcomes in self.operators.values() for name in checks)
        return [cause for outcome in checked for cause in outcome.causes]

    @property
    def why_unfinished(self) -> list[str]:
        return [*self.setbacks, *failures(self.stages), *self.causes]

    @property
    def setbacks(self) -> list[str]:
        return [f"{token} {cause}" for token, causes in self.left_out.items() for cause in causes]


def failures(outcomes: dict[str, StageOutcome]) -> list[str]:
    return [f"{name}, {check}: {cause}" for name, o in outcomes.items() for check, cause in o.failures.items()]


def result_file(workspace: Workspace, tranche: str) -> Path:
    return workspace.build(tranche) / "result.json"


def stored_result(workspace: Workspace, tranche: str) -> BuildResult | None:
    """None while a build is unfinished."""
    return read_stored(result_file(workspace, tranche), BuildResult)
