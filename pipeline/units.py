"""Maps the pure task builder over batches. Each batch is written under a hash of its inputs, and skipped when there."""

import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter

from faults.batch import Attempt
from faults.harvest import Batch, RunBatches
from pipeline.atomic import new_folder
from pipeline.stage import code_version, digest
from pipeline.workspace import progress
from tranches.manifest import file_hashes

POOL_FROM = 150  # tasks; for fewer, starting processes takes longer than the work
_ATTEMPTS = TypeAdapter(list[Attempt])


def run_unit(batch: Batch, folder: Path) -> list[Attempt]:
    if not folder.exists():
        with new_folder(folder) as partial:
            (partial / "attempts.json").write_bytes(_ATTEMPTS.dump_json(batch.run(partial)))
    return _ATTEMPTS.validate_json((folder / "attempts.json").read_bytes())


@contextmanager
def batch_runner(wanted: int, cache: Path) -> Iterator[RunBatches]:
    """Once the work is done, the cache holds only the batches that it used."""
    used, pool = set[Path](), _pool(wanted)
    certified = shown = 0

    def run(batches: Sequence[Batch]) -> Iterator[tuple[Path, list[Attempt]]]:
        nonlocal certified, shown
        folders = [cache / digest(code_version(), file_hashes(b.month), b.key)[:32] for b in batches]
        used.update(folders)
        for folder, attempts in zip(folders, pool.map(run_unit, batches, folders), strict=True):
            certified += sum(attempt.record is not None for attempt in attempts)
            if certified - shown >= max(50, wanted // 20):
                progress.info("  %d of %d tasks certified", shown := certified, wanted)
            yield folder, attempts

    try:
        yield run
    finally:
        pool.shutdown(cancel_futures=True)
    for stale in set(cache.glob("*")) - used:
        shutil.rmtree(stale)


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
