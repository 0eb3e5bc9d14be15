"""How many reviewers each tranche needs. A change to the settings lowers none whose review has begun."""

import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import read_stored, write_stored


class ReviewerCount(BaseModel):
    reviewers: int
    at: datetime.datetime
    by: str
    reason: str  # Why it was lowered.


class _Counts(BaseModel):
    format_version: Literal[1] = 1
    counts: list[ReviewerCount] = []  # Oldest first.


def recorded_count(workspace: Workspace, tranche: str) -> int:
    """0 until the review begins."""
    counts = _history(workspace, tranche)
    return counts[-1].reviewers if counts else 0


def record_count(workspace: Workspace, tranche: str, reviewers: int, by: str, reason: str = "") -> None:
    count = ReviewerCount(reviewers=reviewers, at=datetime.datetime.now(datetime.UTC), by=by, reason=reason)
    write_stored(_file(workspace, tranche), _Counts(counts=[*_history(workspace, tranche), count]))


def _history(workspace: Workspace, tranche: str) -> list[ReviewerCount]:
    return (read_stored(_file(workspace, tranche), _Counts) or _Counts()).counts


def _file(workspace: Workspace, tranche: str) -> Path:
    return workspace.home / "review" / tranche / "reviewers.json"
