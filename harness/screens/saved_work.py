"""A person's work in the back office: kept as it is done, taken up again, and graded in words."""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from harness.environment import Call, Environment, Reply
from harness.schema.results import HarnessError, Result

FORMAT_VERSION = 1
_MAX_STEPS = 10**6  # Each page is a step, and a person may take days.


class _Saving(Environment):
    """The same calls always give the same close, so the calls are what is kept."""

    file: BinaryIO | None = None

    def step(self, tool: str, arguments: Mapping[str, object] | None = None) -> Reply:
        with self._lock:
            if self.file and not self.done:
                _append(self.file, {"tool": tool, "arguments": arguments or {}})
            return super().step(tool, arguments)


def default_folder() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "tieout" / "office"


@contextmanager
def resumed(task: Path, path: Path) -> Iterator[Environment]:
    """The task as the calls in `path` leave it. Further calls are added there."""
    environment = _Saving(task, _MAX_STEPS)
    environment.reset()
    digest = hashlib.sha256(b"".join(table.read_bytes() for table in sorted(task.glob("ledger/*.parquet"))))
    header = {"format_version": FORMAT_VERSION, "task": digest.hexdigest()}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b", buffering=0)
    except OSError as error:
        raise HarnessError(f"{path} cannot be written: {error.strerror}. Name another file with --work.") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HarnessError(
                f"{path} is open in another back office. Stop it, or change --work and --port."
            ) from None
        if saved := path.read_bytes():
            *lines, cut_short = saved.split(b"\n")  # A call that was not written whole was never made.
            for call in _calls(path, lines, header):
                environment.step(call.tool, call.arguments)
            file.truncate(len(saved) - len(cut_short))
        else:
            _append(file, header)
        environment.file = file
        yield environment


def _calls(path: Path, lines: list[bytes], header: object) -> list[Call]:
    try:
        if lines[:1] == [json.dumps(header).encode()]:
            return [Call.model_validate_json(line) for line in lines[1:]]
    except ValidationError:
        raise HarnessError(f"{path} is damaged. To start afresh, name another file with --work.") from None
    raise HarnessError(f"{path} is not this release's work on this task. Name another file with --work.")


def _append(file: BinaryIO, line: object) -> None:
    file.write(json.dumps(line, default=str).encode() + b"\n")


def described(result: Result) -> str:
    """For a person to read."""
    lines = [f"Your work scores {result.score or 0:.0%}, and {'passes' if result.passed else 'does not pass'}."]
    if result.matters:
        right = sum(matter.status == "right" for matter in result.matters)
        lines.append(f"  Matters right: {right} of {len(result.matters)}")
    lines += [
        f"  {status:<7} {name.replace('_', ' ')}" for name, status in result.statuses.items() if status != "skipped"
    ]
    lines += [f"  Violation: {violation.detail}" for violation in result.violations]
    return "\n".join([*lines, *([f"  {cause}"] if (cause := result.error or result.invalid) else [])])
