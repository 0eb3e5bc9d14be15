"""Times whole commands, and watches their memory. Linux only."""

import contextlib
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pipeline.registers.results import BuildResult

TIEOUT = Path(sys.executable).with_name("tieout")
MIB = 2**20
_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    process_bytes: int  # The peak of the largest process.
    total_bytes: int  # The peak of all its processes together, as sampled.

    def __add__(self, other: "Cost") -> "Cost":
        """Of one command after the other."""
        peaks = max(self.process_bytes, other.process_bytes), max(self.total_bytes, other.total_bytes)
        return Cost(self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds, *peaks)

    def __str__(self) -> str:
        return f"{self.seconds:8.1f} s {self.cpu_seconds:8.1f} s of CPU {self.process_bytes / MIB:7,.0f} MiB"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(what: str, *command: object) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        start, total = time.perf_counter(), 0
        process = subprocess.Popen([*map(str, command)], stdout=output, stderr=output)
        with contextlib.closing(os.fdopen(os.pidfd_open(process.pid))) as ended:
            while not select.select([ended], [], [], _SAMPLE_SECONDS)[0]:
                total = max(total, sum(_resident(process.pid)))
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"{what} failed:\n{output.read()[-2000:]}")
    peak = usage.ru_maxrss * 1024
    cost = Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, max(peak, total))
    print(f"{what:<44}{cost}", flush=True)
    return cost


def _resident(pid: int) -> Iterator[int]:
    with contextlib.suppress(OSError):  # It has just ended.
        yield int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _resident(int(child))


def disk_bytes(folder: Path) -> int:
    """Whole blocks, with each hard-linked file counted once."""
    return int(subprocess.run(["du", "-sk", folder], capture_output=True, check=True).stdout.split()[0]) * 1024


def judge(what: str, value: float, limit: float, unit: str = "times") -> None:
    print(f"  {what}: {value:,.2f} {unit} (target: at most {limit:g}; {'met' if value <= limit else 'MISSED'})")


def print_stages(home: Path) -> None:
    """Of the last build, from its own record."""
    result = BuildResult.model_validate_json(next(home.glob("builds/*/result.json")).read_bytes())
    print("  " + ", ".join(f"{name} {seconds:.1f} s" for name, seconds in result.seconds.items()), flush=True)
