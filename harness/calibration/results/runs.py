"""A run on disk: one model, set up in one way, on one content. Each attempt is appended as it ends."""

import fcntl
import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from harness.calibration.settings import Price
from harness.schema.dials import Dials
from harness.schema.records import Mode as Mode
from harness.schema.records import Record
from harness.schema.results import HarnessError, Result
from harness.schema.submission import Frozen

Limit = Literal["tokens", "turns", "context"]
# Why an attempt is neither a pass nor a failure. Resuming makes it again.
Unscored = Literal["provider_error", "harness_error", "too_long", "stopped"]


class Setup(Frozen):
    """All that bears on a score. Attempts are pooled only where all of it is the same."""

    content: str  # A digest of the tranche.
    model: str
    name: str
    mode: Mode
    token_limit: int
    turn_limit: int
    reply_limit: int | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    model_args_sha256: str | None = None  # The arguments themselves may hold a key.

    @property
    def folder_name(self) -> str:
        digest = hashlib.sha256(self.model_dump_json().encode()).hexdigest()
        return f"{re.sub('[^A-Za-z0-9]+', '-', self.name)[:60]}-{self.mode}-{digest[:8]}"


class Tokens(Frozen):
    input: int = 0  # Less those read from or written to the provider's cache.
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(**{kind: count + getattr(other, kind) for kind, count in self})

    @property
    def total(self) -> int:
        return sum(count for _, count in self)

    def cost(self, price: Price) -> float:
        rates = {kind: price.input if rate is None else rate for kind, rate in price}
        return float(sum(count * rates[kind] for kind, count in self)) / 1e6


class MatterOutcome(Frozen):
    """It repeats a little of the record, since steering learns from tasks that are long gone."""

    matter_id: str
    kind: str
    ways: list[str] = []
    missed: bool


def matter_outcomes(record: Record, result: Result) -> list[MatterOutcome]:
    """None where the answer could not be graded, which shows nothing of any one matter."""
    missed = {matter.matter_id: matter.status != "right" for matter in result.matters}
    return [
        MatterOutcome(matter_id=matter.matter_id, kind=matter.kind, ways=matter.ways, missed=missed[matter.matter_id])
        for matter in record.oracle.matters
        if matter.matter_id in missed
    ]


class Attempt(Frozen):
    instance_id: str
    tokens: Tokens = Tokens()
    turns: int = 0
    passed: bool | None = None
    reconciliation: int | None = None
    diagnosis: int | None = None
    progress: float | None = None
    limit: Limit | None = None  # What cut it short. It is graded as it stood.
    unscored: Unscored | None = None
    cause: str | None = None
    score: float | None = None
    confirms: bool = False  # It was made after the task was chosen, for its stamp alone.
    task_sha256: str | None = None  # It stays the same when a rebuild leaves this one task as it was.
    operator: str | None = None
    dials: Dials | None = None
    matters: list[MatterOutcome] = []
    trajectory: str | None = None  # Its path in the run's folder.


class _Header(Frozen):
    format_version: Literal[1, 2] = 2  # An earlier tieout would let the attempts that confirm choose tasks.
    setup: Setup
    price: Price | None


@dataclass(frozen=True)
class Run:
    folder: Path
    setup: Setup
    price: Price | None
    attempts: list[Attempt]

    @classmethod
    def read(cls, folder: Path) -> "Run":
        try:
            header = _Header.model_validate_json((folder / "run.json").read_bytes())
            lines = (folder / "attempts.jsonl").read_bytes().split(b"\n")[:-1]  # A crash may leave part of a line.
            return cls(folder, header.setup, header.price, [Attempt.model_validate_json(line) for line in lines])
        except (OSError, ValidationError):
            raise HarnessError(f"{folder} is damaged, or has a newer format. Delete it to measure again.") from None

    @cached_property
    def scored(self) -> dict[str, list[Attempt]]:
        """By task."""
        tasks = defaultdict(list)
        for attempt in self.attempts:
            if attempt.unscored is None:
                tasks[attempt.instance_id].append(attempt)
        return dict(tasks)

    def made(self, task: str, *, confirms: bool) -> list[Attempt]:
        """The scored attempts at a task that confirm it, or else those that choose it."""
        return [attempt for attempt in self.scored.get(task, ()) if attempt.confirms == confirms]

    @cached_property
    def tokens(self) -> Tokens:
        """All that was spent, also on attempts that were not scored."""
        return sum((attempt.tokens for attempt in self.attempts), Tokens())


def read_runs(out: Path, content: str | None = None) -> list[Run]:
    """Those on this content, or else all."""
    runs = (Run.read(header.parent) for header in sorted(out.glob("runs/*/run.json")))
    return [run for run in runs if content in (None, run.setup.content)]


def runs_under(folder: Path) -> list[Run]:
    """All, with those that are kept apart in a folder of their own."""
    return [run for out in (folder, *sorted(folder.glob("*/"))) for run in read_runs(out)]


@contextmanager
def open_run(out: Path, setup: Setup, price: Price | None) -> Iterator[tuple[Run, Callable[[Attempt], None]]]:
    """The run so far, and a function that adds to it. Without a price, the run keeps the one that it had."""
    folder = out / "runs" / setup.folder_name
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with (folder / "attempts.jsonl").open("ab", buffering=0) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HarnessError(f"Another process is making this same run, in {folder}.") from None
        file.truncate((folder / "attempts.jsonl").read_bytes().rfind(b"\n") + 1)
        if not price and (folder / "run.json").exists():
            price = Run.read(folder).price
        (folder / "run.partial").write_text(_Header(setup=setup, price=price).model_dump_json(indent=1) + "\n")
        (folder / "run.partial").replace(folder / "run.json")

        def add(attempt: Attempt) -> None:
            file.write(f"{attempt.model_dump_json()}\n".encode())

        yield Run.read(folder), add
