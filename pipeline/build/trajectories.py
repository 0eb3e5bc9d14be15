"""Records a tranche's scripted episodes. Each is kept under a hash of its inputs, and reused while whole."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.schema.records import Record
from harness.screens.driver.chromium import NoBrowser, find_chromium
from harness.screens.scripting.scripted import BATCH, Script, batches, record_batch, spread
from pipeline.workspace.atomic import discard, write_private
from pipeline.workspace.digests import code_version, digest
from pipeline.workspace.home import Workspace, progress
from pipeline.workspace.pool import pool
from pipeline.workspace.stage import StageOutcome
from tranches.assembly.episodes import PLACES
from tranches.files import link_folder
from tranches.manifest import file_hashes

CHECKS = ("episodes_pass",)
_NOTED = "episodes.json"


def record_episodes(
    workspace: Workspace, tranche: str, wanted: int, records: Sequence[Record], tasks: Mapping[str, Path], folder: Path
) -> StageOutcome:
    """Notes in `folder` where the episodes are. Without a browser there are none, and the build goes on."""
    causes = []
    try:
        if wanted:
            find_chromium()
    except NoBrowser as missing:
        wanted, causes = 0, [f"No trajectory is recorded. {missing}"]

    cache = _cache(workspace, tranche)
    scripts = [Script(tasks[record.instance_id], record, turn) for record, turn in spread(records, wanted)]
    planned = [(script, cache / _key(script)) for script in scripts]
    missing_ones = [(script, place) for script, place in planned if not _whole(place)]
    kept = {place.name for _, place in planned} - {place.name for _, place in missing_ones}
    for stale in [path for path in cache.glob("*") if path.stem not in kept]:
        discard(stale)

    failed: list[str] = []
    done = len(kept)
    if missing_ones:
        with pool(workspace, small=len(missing_ones) <= BATCH) as mapped:
            for problems in mapped(_record_and_seal, batches(missing_ones)):
                failed += filter(None, problems)
                progress.info("  %d of %d episodes recorded", done := done + len(problems), wanted)
    if failed:
        return StageOutcome(failures={"episodes_pass": "; ".join(failed[:5])})
    places = {f"{PLACES[s.record.split]}/{s.name}": [place.name, _seal(place).read_text()] for s, place in planned}
    (folder / _NOTED).write_text(json.dumps(places))
    return StageOutcome(counts={"episodes": len(planned), "episodes_reused": len(kept)}, causes=causes)


def place_episodes(workspace: Workspace, tranche: str, noted: Path, candidate: Path) -> None:
    """Links the episodes that `record_episodes` noted into a candidate, before it is assembled."""
    for path, (key, _) in json.loads((noted / _NOTED).read_text()).items():
        link_folder(_cache(workspace, tranche) / key, candidate / path)


def _cache(workspace: Workspace, tranche: str) -> Path:
    return workspace.work(tranche) / "episodes"


def _key(script: Script) -> str:
    return digest(code_version(), file_hashes(script.task), script.record.model_dump_json(), script.seed)[:32]


def _seal(place: Path) -> Path:
    return place.with_suffix(".digest")


def _whole(place: Path) -> bool:
    return place.is_dir() and _seal(place).is_file() and _seal(place).read_text() == digest(file_hashes(place))


def _record_and_seal(batch: Sequence[tuple[Script, Path]]) -> list[str | None]:
    problems = record_batch(batch)
    for (_, place), problem in zip(batch, problems, strict=True):
        if not problem:
            write_private(_seal(place), digest(file_hashes(place)))
    return [problem and f"{script.name}: {problem}" for (script, _), problem in zip(batch, problems, strict=True)]
