"""Builds that are killed, run out of disk, or run at once: `python -m tests.pipeline.mishaps MISHAP FOLDER < BOOKS`.

Each build is forked from this process, which has imported the slow libraries. Polars' threads would not survive a
fork, and importing tieout may start them, so each build imports that for itself.
"""

import gc
import importlib
import json
import os
import shutil
import signal
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path
from random import Random

from tranches.manifest import file_hashes, mismatches

TRANCHE = "2026-12"
LIBRARIES = ("dagster", "dagster._core.storage.event_log", "great_expectations", "pyarrow.parquet", "presidio_analyzer")
HANG_SECONDS = 240


class Command:
    def __init__(self, home, *words, kill_after=0):
        """`kill_after` is in seconds of CPU. Its signal has no handler, so it ends the process as SIGKILL does."""
        self.output, writer = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            os.dup2(writer, 1)
            os.dup2(writer, 2)
            signal.alarm(HANG_SECONDS)
            try:
                importlib.import_module(f"pipeline.cli.commands.{words[0]}")
                importlib.import_module("pipeline.orchestration.direct")  # So that kills hit the work, not imports.
                main = importlib.import_module("pipeline.cli.program").main
                signal.setitimer(signal.ITIMER_PROF, kill_after)
                os._exit(main([*map(str, words), "--home", str(home)]))
            except BaseException:  # noqa: BLE001 - a fork must not return into its parent's code
                traceback.print_exc()
                os._exit(70)
        os.close(writer)

    def wait(self):
        with os.fdopen(self.output) as output:
            self.said = output.read()
        _, status, usage = os.wait4(self.pid, 0)
        self.status, self.seconds = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
        return self

    def succeed(self):
        assert self.wait().status == 0, self.said
        return self


def build(home, seed=0, **options):
    return Command(home, "build", "--tranche", TRANCHE, "--instances", 3, "--level", 1, "--seed", seed, **options)


def candidate(home):
    """Its files, if there is one. Whatever can be seen in the workspace must be whole."""
    for path in home.rglob("*.json"):
        if not any(part.startswith(".") for part in path.relative_to(home).parts):
            json.loads(path.read_bytes())
    folder = home / "candidates" / TRANCHE
    assert not folder.exists() or mismatches(folder) == []
    return file_hashes(folder) if folder.exists() else None


def copy(source, home):
    shutil.rmtree(home, ignore_errors=True)
    return shutil.copytree(source, home)


def prepare(folder):
    """Two starting points, each with the seconds that the build takes from it, and the two candidates in play."""
    (folder / "books.csv").write_text(sys.stdin.read())
    Command(folder / "new", "add", "Zephrine Works", folder / "books.csv", "--consent", "test data").succeed()
    first = build(copy(folder / "new", folder / "old"), seed=1).succeed()
    second = build(copy(folder / "old", folder / "home")).succeed()
    starts = {folder / "new": first.seconds, folder / "old": second.seconds}
    return starts, candidate(folder / "old"), candidate(folder / "home")


def kills(folder, count):
    starts, old, wanted = prepare(folder)
    random, stages = Random(7), Counter()
    while stages.total() < int(count):
        start = random.choices(list(starts), weights=(3, 1))[0]
        home = copy(start, folder / "home")
        while (run := build(home, kill_after=random.uniform(0.001, starts[start])).wait()).status == -signal.SIGPROF:
            begun = [line.split()[1] for line in run.said.splitlines() if line.endswith(" ...")]
            stages[begun[-1] if begun else "start"] += 1
            assert candidate(home) in (None, old, wanted)
        assert run.status == 0, run.said
        assert candidate(home) == wanted
        assert list(home.rglob(".*.partial")) == []
    return stages


def full_disk(folder):
    """The folder must be a small file system of its own."""
    starts, old, wanted = prepare(folder)
    stops = Counter()
    for start in starts:
        home, ballast = copy(start, folder / "home"), folder / "ballast"
        for free in (0, 2**16, 2**18, 2**19, 2**20, 2**21, 3 * 2**20):
            ballast.unlink(missing_ok=True)
            ballast.write_bytes(bytes(shutil.disk_usage(folder).free - free))
            if (run := build(home).wait()).status == 0:
                break
            assert (run.status, "disk is full" in run.said, "Traceback" in run.said) == (1, True, False), run.said
            assert candidate(home) in (None, old, wanted)
            assert list(home.rglob(".*.partial")) == [], (list(home.rglob(".*.partial")), run.said)
            stops[start.name] += 1
        ballast.unlink()
        build(home).succeed()
        assert candidate(home) == wanted
    return stops


def at_once(folder):
    _, old, wanted = prepare(folder)
    home = copy(folder / "new", folder / "home")
    runs = [run.succeed() for run in [build(home, seed) for seed in (0, 1, 0)]]
    assert candidate(home) in (old, wanted)
    build(home).succeed()
    assert candidate(home) == wanted
    return {"waited": sum("Waiting for another" in run.said for run in runs)}


if __name__ == "__main__":
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # As tieout sets it before it imports Presidio.
    for library in LIBRARIES:
        importlib.import_module(library)
    gc.freeze()
    with tempfile.TemporaryDirectory() as sys.pycache_prefix:
        sys.dont_write_bytecode = False
        print(json.dumps(globals()[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])))
