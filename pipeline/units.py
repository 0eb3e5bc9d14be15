"""Maps the pure task builder over batches. Each batch is written under a hash of its inputs, and skipped when there."""

import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from faults.batch import Attempt, build_batch
from faults.chance import Chance
from faults.inject import Site, sites
from faults.kinds import KINDS
from faults.month import Month
from faults.plan import OperatorMonth, Plan
from harness.records import Record
from pipeline.atomic import new_folder
from pipeline.stage import code_version, digest
from pipeline.workspace import progress
from tranches.manifest import file_hashes

BATCH = 50  # sites
POOL_FROM = 150  # tasks; for fewer, starting processes takes longer than the work
_ATTEMPTS = TypeAdapter(list[Attempt])


@dataclass(frozen=True)
class Unit:
    month: Path
    sites: list[Site]
    chance: Chance
    folder: Path


@dataclass
class Harvest:
    tasks: list[tuple[Record, Path]] = field(default_factory=list)
    kinds: Counter[str] = field(default_factory=Counter)
    rejections: Counter[str] = field(default_factory=Counter)
    units: set[Path] = field(default_factory=set)


def run_unit(unit: Unit) -> list[Attempt]:
    if not unit.folder.exists():
        with new_folder(unit.folder) as folder:
            attempts = build_batch(Month.read(unit.month), unit.sites, unit.chance, folder)
            (folder / "attempts.json").write_bytes(_ATTEMPTS.dump_json(attempts))
    return _ATTEMPTS.validate_json((unit.folder / "attempts.json").read_bytes())


def build_tasks(months: Mapping[OperatorMonth, Path], wanted: int, chance: Chance, cache: Path) -> Harvest:
    """Tries sites until `wanted` tasks are certified or none is left."""
    plan = Plan(KINDS, months, lambda key: sites(Month.read(months[key])), chance)
    harvest, shown = Harvest(), 0
    pool = _pool(wanted)
    try:
        while picks := plan.take(wanted - len(harvest.tasks), harvest.kinds):
            units = [unit for key, taken in picks.items() for unit in _units(months[key], taken, chance, cache)]
            for unit, attempts in zip(units, pool.map(run_unit, units), strict=True):
                harvest.units.add(unit.folder)
                for attempt in attempts:
                    if attempt.record:
                        harvest.tasks.append((attempt.record, unit.folder / attempt.record.instance_id))
                        harvest.kinds[attempt.kind] += 1
                    else:
                        harvest.rejections[f"{attempt.kind} rejected: {attempt.rejection}"] += 1
                if len(harvest.tasks) - shown >= max(BATCH, wanted // 20):
                    progress.info("  %d of %d tasks certified", shown := len(harvest.tasks), wanted)
    finally:
        pool.shutdown(cancel_futures=True)
    return harvest


def _pool(wanted: int) -> Executor:
    if wanted < POOL_FROM or (os.cpu_count() or 1) == 1:
        return ThreadPoolExecutor(1)
    return ProcessPoolExecutor(min(os.cpu_count() or 1, 16), multiprocessing.get_context("spawn"), _follow_parent)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it: an orphan would write without the workspace's lock."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def end_with_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _units(month: Path, taken: list[Site], chance: Chance, cache: Path) -> Iterator[Unit]:
    inputs = (code_version(), file_hashes(month), chance.digest("unit").hex())
    for start in range(0, len(taken), BATCH):
        batch = taken[start : start + BATCH]
        yield Unit(month, batch, chance, cache / digest(inputs, batch)[:32])
