"""A real build beside the bare libraries, and ten times the matters beside one."""

import statistics
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from benchmarks.full_close.closes import cut
from benchmarks.measuring import TIEOUT, judge, measure, print_stages
from benchmarks.tasks.operators import KEYED_RANDOM
from benchmarks.tranche import GIB, write_operator
from faults.profiles import SizeProfile
from scenarios.business import spine
from scenarios.business.business import Business
from scenarios.composing.casting import Casting
from scenarios.composing.task import composed
from scenarios.kinds import KINDS
from scenarios.manual.parameters import Manual
from scenarios.matters.world import World

_MATTERS, _FILES_PER_MATTER, _RUNS = 30, 4, 3


def build(exports: Mapping[str, Sequence[Path]], tasks: int, home: Path) -> None:
    """The libraries run on one core, so the build is judged by its CPU time as well."""
    for name, files in exports.items():
        measure("tieout add", TIEOUT, "add", name, *files, "--consent", "Benchmark", "--home", home)
    command = (TIEOUT, "build", "--tranche", "2026-01", "--level", 4, "--instances", tasks, "--home", home)
    built = measure(f"tieout build, {tasks} standard tasks", *command)
    print_stages(home)
    folder = home / "candidates" / "2026-01" / "tasks"
    what = f"The bare libraries, {len(list(folder.glob('*/files/*/*'))):,} documents"
    bare = measure(what, sys.executable, "-m", "benchmarks.full_close.libraries", folder)
    judge("Against the libraries", built.seconds / bare.seconds, 5)
    judge("... in CPU time", built.cpu_seconds / bare.cpu_seconds, 5)
    judge("Memory of all processes", built.total_bytes / GIB, 3, "GiB")


def tenfold(folder: Path) -> None:
    """Composing and proving, on one month of an operator with about 2,000 lines a month."""
    name, export, _, _ = write_operator(folder, seed=0)
    months = cut(name, [export], folder, synthetic=True)
    business = Business.of(spine.Spine.read(months[max(months)] / spine.FOLDER), KEYED_RANDOM)
    _compose(business, _MATTERS, _RUNS)  # Fonts and phrases are loaded once.
    medians = []
    for matters in (_MATTERS, 10 * _MATTERS):
        medians.append(statistics.median(_compose(business, matters, seed) for seed in range(_RUNS)))
        print(f"{f'Composing {matters} matters, median of {_RUNS}':<44}{medians[-1]:8.1f} s of CPU", flush=True)
    judge("Ten times the matters", medians[1] / medians[0], 12)


def _compose(business: Business, matters: int, seed: int) -> float:
    """In seconds of CPU time. Raises Rejected unless the task has just so many matters."""
    size = SizeProfile(matters=(matters, matters), fewest_matters=matters, fewest_files=_FILES_PER_MATTER * matters)
    random, start = Random(seed), time.process_time()
    world = World.of(business, Manual.draw(business.by_purpose, business.unit, random))
    Casting(world, list(KINDS.values()), size, random).fill()
    composed(world, f"TASK_{seed:016x}", size, random)
    return time.process_time() - start
