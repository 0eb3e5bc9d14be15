"""One module for each command of `command_list.py`, with `EXAMPLE`, `declare(parser)` and `run(args, workspace)`.

A command's `--help` and its usage errors import its module. So a module imports what is slow to load (Dagster, the
scans, the screens, and whatever imports those) inside the functions that need it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Output:
    data: Mapping[str, object] | None  # Standard output with --json.
    text: Sequence[str]  # Standard output without it.
    advice: str  # Standard error: what went wrong, and what to do next.
    status: int = 0

    @classmethod
    def refusal(cls, message: str, status: int) -> "Output":
        return cls({"error": message}, [], message, status)
