"""What went wrong and where. A cause never quotes the books: the offending value is kept apart from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

SHOWN = 20


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    column: str | None
    cause: str
    value: str | None = None  # Raw, so it goes to `inspect` and the private problems file only.
    tolerable: bool = False  # The file can be added all the same. At most, the months concerned are not used.

    def __str__(self) -> str:
        place = [self.file, f"line {self.line}" if self.line else None, self.column and f"column {self.column}"]
        return f"{', '.join(filter(None, place))}: {self.cause}"


class BadInput(Exception):
    """The user gave something that cannot be used. The message is safe to log."""

    def __init__(self, problems: str | Sequence[Problem], advice: str = "") -> None:
        self.problems = [] if isinstance(problems, str) else list(problems)
        super().__init__(problems if isinstance(problems, str) else describe(problems, advice))


def describe(problems: Sequence[Problem], advice: str) -> str:
    """The first problems, one a line and without their values."""
    lines = [str(problem) for problem in problems[:SHOWN]]
    if len(problems) > SHOWN:
        lines.append(f"... and {len(problems) - SHOWN:,} more")
    return "\n".join(filter(None, [*lines, advice]))


def problems_in(rows: pl.DataFrame, column: str | None, cause: str | pl.Expr, value: str | None) -> list[Problem]:
    """One problem for each of the rows that has a cause. The rows have `file` and `line`; `value` names a column."""
    found = rows.select(
        "file",
        "line",
        cause=pl.lit(cause) if isinstance(cause, str) else cause,
        value=pl.col(value).cast(pl.String) if value else pl.lit(None),
    )
    return [Problem(file, line, column, why, raw) for file, line, why, raw in found.drop_nulls("cause").iter_rows()]
