"""Maps the pure task builder over batches. Each batch is written under a hash of its inputs, and skipped when there."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter

from faults.batch import Attempt
from faults.harvest import Batch, RunBatches
from pipeline.atomic import new_folder
from pipeline.pool import pool
from pipeline.stage import code_version, digest
from pipeline.workspace import Workspace, progress
from tranches.manifest import file_hashes

POOL_FROM = 150  # tasks; for fewer, starting processes takes longer than the work
_ATTEMPTS = TypeAdapter(list[Attempt])


def run_unit(batch: Batch, folder: Path) -> list[Attempt]:
    if not folder.exists():
        with new_folder(folder) as partial:
            (partial / "attempts.json").write_bytes(_ATTEMPTS.dump_json(batch.run(partial)))
    return _ATTEMPTS.validate_json((folder / "attempts.json").read_bytes())


@contextmanager
def batch_runner(workspace: Workspace, wanted: int, cache: Path) -> Iterator[RunBatches]:
    """Once the work is done, the cache holds only the batches that it used."""
    used = set[Path]()
    certified = shown = 0

    def run(batches: Sequence[Batch]) -> Iterator[tuple[Path, list[Attempt]]]:
        nonlocal certified, shown
        folders = [cache / digest(code_version(), file_hashes(b.month), b.key)[:32] for b in batches]
        used.update(folders)
        for folder, attempts in zip(folders, mapped(run_unit, batches, folders), strict=True):
            certified += sum(attempt.record is not None for attempt in attempts)
            if certified - shown >= max(50, wanted // 20):
                progress.info("  %d of %d tasks certified", shown := certified, wanted)
            yield folder, attempts

    with pool(workspace, small=wanted < POOL_FROM) as mapped:
        yield run
    for stale in set(cache.glob("*")) - used:
        shutil.rmtree(stale)
