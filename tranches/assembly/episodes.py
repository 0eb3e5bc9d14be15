"""The recorded episodes in a tranche."""

from pathlib import Path

from harness.screens.trajectories.trajectory import HEADER, Episode

PLACES = {"train": "trajectories", "eval": "graders/trajectories"}


def recorded(folder: Path) -> dict[Path, Episode]:
    """By folder."""
    headers = (header for place in PLACES.values() for header in sorted(folder.glob(f"{place}/*/{HEADER}")))
    return {header.parent: Episode.model_validate_json(header.read_bytes()) for header in headers}
