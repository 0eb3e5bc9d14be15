"""One module for each command, with `run(args, workspace) -> Output`."""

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
