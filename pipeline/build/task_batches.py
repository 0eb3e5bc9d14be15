"""Maps the pure task builder over batches. Each batch is kept under a hash of its inputs, and reused while whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

from pydantic import BaseModel

from faults.generate.batch import TriedTarget
from faults.generate.collecting import Batch
from harness.schema.records import Record
from pipeline.workspace.atomic import discard, new_folder
from pipeline.workspace.digests import code_version, digest, folder_digest
from pipeline.workspace.home import progress
from pipeline.workspace.pool import Map
from tranches.assembly.answer_leaks import reference_passes, task_leaks
from tranches.manifest import file_hashes

_BATCHES_PER_SHARE = 12  # With more, a tranche of few months would leave workers idle.
Flaws = dict[str, str]  # By check, what is wrong with one task as it lies on disk.


class _Unit(BaseModel):
    attempts: list[TriedTarget]
    flaws: dict[str, Flaws] = {}  # By instance id.


def run_batches(units: Iterable[tuple[Batch, Path]]) -> None:
    for batch, folder in units:
        if _is_whole(folder):  # A lost worker got this far.
            continue
        with new_folder(folder) as partial:
            tasks = partial / "tasks"
            tasks.mkdir()
            # The checks take each record as it will be read back.
            unit = _Unit.model_validate_json(_Unit(attempts=batch.run(tasks)).model_dump_json())
            records = [attempt.record for attempt in unit.attempts if attempt.record]
            unit.flaws = {r.instance_id: flaws for r in records if (flaws := _flaws(tasks / r.instance_id, r))}
            (tasks / "unit.json").write_bytes(unit.model_dump_json().encode())
            (partial / "digest").write_text(digest(file_hashes(tasks)))


def _is_whole(folder: Path) -> bool:
    seal, tasks = folder / "digest", folder / "tasks"
    return seal.exists() and tasks.is_dir() and seal.read_bytes() == folder_digest(tasks).encode()


def _flaws(task: Path, record: Record) -> Flaws:
    if leaks := task_leaks(task, record):
        return {"no_answer_leak": "; ".join(leaks)}
    return {} if reference_passes(task, record) else {"references_pass": "its reference solution fails"}


def _shares(units: Iterable[tuple[Batch, Path]]) -> Iterator[list[tuple[Batch, Path]]]:
    """Neighbouring batches of one month go to one worker, which then reads it and derives its evidence once."""
    for _, of_month in groupby(units, lambda unit: unit[0].month):
        while share := [*islice(of_month, _BATCHES_PER_SHARE)]:
            yield share


@dataclass
class BatchRunner:
    cache: Path
    mapped: Map
    wanted: int
    reused: dict[Path, bool] = field(default_factory=dict)  # Every batch that was asked for.
    flaws: dict[str, Flaws] = field(default_factory=dict)
    _certified: int = 0
    _shown: int = 0

    def run(self, batches: Sequence[Batch]) -> Iterator[tuple[Path, list[TriedTarget]]]:
        months = {month: folder_digest(month) for month in {batch.month for batch in batches}}
        folders = [self.cache / digest(code_version(), months[batch.month], batch.key)[:32] for batch in batches]
        missing = {folder: batch for batch, folder in zip(batches, folders, strict=True) if not _is_whole(folder)}
        shares = [*_shares((batch, folder) for folder, batch in missing.items())]
        finished, built = zip(shares, self.mapped(run_batches, shares), strict=True), set[Path]()
        for folder in folders:
            while folder in missing and folder not in built:
                built.update(place for _, place in next(finished)[0])
            unit = _Unit.model_validate_json((folder / "tasks" / "unit.json").read_bytes())
            if folder not in self.reused:
                self.reused[folder] = folder not in missing
                self._count(unit)
            self.flaws |= unit.flaws
            yield folder / "tasks", unit.attempts

    def prune(self) -> None:
        for stale in set(self.cache.glob("*")) - self.reused.keys():
            discard(stale)

    def _count(self, unit: _Unit) -> None:
        self._certified = min(self.wanted, self._certified + sum(a.record is not None for a in unit.attempts))
        if self._certified - self._shown >= max(50, self.wanted // 20):
            self._shown = self._certified
            progress.info("  %d of %d tasks certified", self._certified, self.wanted)
