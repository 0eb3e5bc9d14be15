"""The private values behind the warnings of the contracts and scans. They last as long as the stage that found them."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from books.problems import Problem
from pipeline.workspace.atomic import write_private
from pipeline.workspace.home import Workspace

_FILE = "warnings.json"


def keep_warnings(stage_folder: Path, warnings: Sequence[Problem]) -> None:
    write_private(stage_folder / _FILE, json.dumps([asdict(warning) for warning in warnings]))


def kept_warnings(workspace: Workspace) -> list[Problem]:
    files = sorted(workspace.home.glob(f"work/OP_*/[!.]*/{_FILE}"))
    return [Problem(**warning) for file in files for warning in json.loads(file.read_bytes())]
