"""The recorded episodes, in Harbor's trajectory format. Those of eval tasks stay under `graders/`."""

from collections.abc import Sequence
from pathlib import Path

from harness.schema.records import Record
from harness.schema.results import HarnessError
from harness.screens.trajectories.atif import export_episode
from tranches.assembly.episodes import recorded


def write(tranche: Path, label: str, records: Sequence[Record], out: Path) -> None:
    wanted = {record.instance_id for record in records}
    episodes = [path for path, episode in recorded(tranche).items() if episode.instance_id in wanted]
    if not episodes:
        raise HarnessError(f"These tasks of {label} have no recorded episode. Build it with --trajectories.")
    for path in episodes:
        export_episode(tranche, path, out / path.relative_to(tranche))
