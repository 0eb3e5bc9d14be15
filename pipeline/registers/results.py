"""How a tranche's last build ended. It quotes nothing from the books."""

import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pipeline.workspace.home import Workspace
from pipeline.workspace.stage import StageOutcome
from pipeline.workspace.stored import read_stored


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
    def warnings(self) -> list[str]:
        """From the contracts on the operators' books. They stop nothing."""
        validated = (outcomes.get("validated_books", StageOutcome()) for outcomes in self.operators.values())
        return [cause for outcome in validated for cause in outcome.causes]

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
