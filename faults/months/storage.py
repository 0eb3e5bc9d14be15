"""A month's folder: `month.json`, and a Parquet file for each table."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from books.store import parquet_bytes


class MonthFiles(NamedTuple):
    """Not yet decoded, and hashable, so that what was made from the same files can be found again."""

    head: str
    tables: tuple[tuple[str, bytes], ...]

    def decoded(self) -> tuple[dict[str, Any], dict[str, pl.DataFrame]]:
        return json.loads(self.head), {name: pl.read_parquet(data) for name, data in self.tables}


def write_month_files(folder: Path, head: Mapping[str, object], frames: Mapping[str, pl.DataFrame]) -> None:
    folder.mkdir(parents=True)
    (folder / "month.json").write_text(json.dumps({"format_version": 1, **head}))
    for name, frame in frames.items():
        (folder / f"{name}.parquet").write_bytes(parquet_bytes(frame))


def read_month_files(folder: Path) -> MonthFiles:
    tables = tuple((path.stem, path.read_bytes()) for path in sorted(folder.glob("*.parquet")))
    return MonthFiles((folder / "month.json").read_text(), tables)
