"""Which operators' months a tranche was cut from, and which tasks came from each."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from books.problems import BadInput
from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import read_stored, write_stored


class UsedMonth(BaseModel):
    fingerprint: str  # Of the month's books when the tasks were cut.
    tasks: list[str]


class Part(BaseModel):
    split: str
    months: dict[str, UsedMonth]

    @property
    def tasks(self) -> list[str]:
        return [task for month in self.months.values() for task in month.tasks]


class _Contents(BaseModel):
    format_version: Literal[1] = 1
    operators: dict[str, Part] = {}


def candidates(workspace: Workspace) -> list[str]:
    return sorted(path.name for path in workspace.home.glob("candidates/[0-9]*"))


def contents(workspace: Workspace, tranche: str) -> dict[str, Part]:
    """A candidate's, by operator."""
    return (read_stored(workspace.build(tranche) / "contents.json", _Contents) or _Contents()).operators


def record_contents(workspace: Workspace, tranche: str, parts: dict[str, Part]) -> None:
    write_stored(workspace.build(tranche) / "contents.json", _Contents(operators=parts))


def existing_candidate(workspace: Workspace, tranche: str) -> Path:
    if not (candidate := workspace.candidate(tranche)).is_dir():
        others = sorted(path.name for path in candidate.parent.glob("[!.]*") if path.is_dir())
        build = f"`tieout build --tranche {tranche}`"
        advice = f"Name one of {', '.join(others)}, or run {build}" if others else f"Run {build}"
        raise BadInput(f"There is no candidate {tranche} in {workspace.home}. {advice}.")
    return candidate
