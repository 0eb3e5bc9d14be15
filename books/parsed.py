"""An export on disk as it was read, so that it is parsed once."""

import datetime
from dataclasses import replace
from pathlib import Path
from typing import Literal

import polars as pl
from pydantic import BaseModel

from books.export import EXPORT_TABLES, Export
from books.problems import Problem
from books.tables import Language


class _Facts(BaseModel):
    format_version: Literal[1] = 1
    format: str
    currency: str | None
    files: list[Path]
    problems: list[Problem]
    notes: list[str]
    language: Language | None
    chart: str | None
    period: tuple[datetime.date, datetime.date] | None
    encoding: str | None = None


def relative(export: Export) -> Export:
    """The export with its rows' files named from its own folder, so that it is the same wherever it was read."""
    folder = str(export.files[0]).removesuffix(export.files[0].name)
    tables = {}
    for name in EXPORT_TABLES.keys() - {"identities"}:
        frame = getattr(export, name)
        files = frame["file"].unique()
        short = pl.lit(files[0].removeprefix(folder)) if len(files) == 1 else pl.col("file").str.strip_prefix(folder)
        tables[name] = frame.with_columns(file=short)
    return replace(export, **tables)


def write_parsed(export: Export, folder: Path) -> None:
    for name in EXPORT_TABLES:
        getattr(export, name).write_parquet(folder / f"{name}.parquet", compression="lz4", statistics=False)
    facts = {name: getattr(export, name) for name in _Facts.model_fields if name != "format_version"}
    facts["files"] = [path.relative_to(export.files[0].parent) for path in export.files]
    (folder / "export.json").write_text(_Facts(**facts).model_dump_json(), "utf-8")


def read_parsed(folder: Path, raw: Path) -> Export:
    """`raw` is the folder that holds the export's files."""
    facts = dict(_Facts.model_validate_json((folder / "export.json").read_bytes()))
    del facts["format_version"]
    tables = {name: pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in EXPORT_TABLES}
    facts["files"] = [raw / path for path in facts["files"]]
    facts.update(tables)
    return Export(**facts)
