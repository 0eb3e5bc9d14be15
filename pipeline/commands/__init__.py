"""One module for each command, with `run(args, workspace) -> Reply`."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pipeline.workspace import Workspace


@dataclass(frozen=True)
class Reply:
    data: Mapping[str, object] | None  # Standard output with --json.
    text: Sequence[str]  # Standard output without it.
    advice: str  # Standard error: what went wrong, and what to do next.
    status: int = 0

    @classmethod
    def refusal(cls, message: str, status: int) -> "Reply":
        return cls({"error": message}, [], message, status)


def suggest(workspace: Workspace, *words: object) -> str:
    """A command that can be pasted, for this workspace."""
    home = [] if workspace == Workspace.locate() else ["--home", workspace.home]
    return shlex.join(map(str, ["tieout", *words, *home]))
