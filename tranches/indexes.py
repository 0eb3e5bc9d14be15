"""The records as JSONL and as Parquet. The Parquet schema comes from the models, so it is the same in every tranche."""

import datetime
import types
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from harness.records import PublicRecord, Record

SPLITS = {split: f"splits/{split}.parquet" for split in get_args(PublicRecord.model_fields["split"].annotation)}
INDEXES = frozenset(
    {*SPLITS.values(), *(f"{side}/instances.{form}" for side in ("tasks", "graders") for form in ("jsonl", "parquet"))}
)
_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), datetime.date: pa.string()}


def write_indexes(folder: Path, records: Sequence[Record]) -> None:
    """Hugging Face `datasets` takes a split from a file and never from a column, so each split has a file too."""
    public = [record.public() for record in records]
    _write_index(folder / "tasks", PublicRecord, public)
    _write_index(folder / "graders", Record, records)
    for split, path in SPLITS.items():
        (folder / path).unlink(missing_ok=True)
        if own := [record for record in public if record.split == split]:
            _write_parquet(folder / path, PublicRecord, own)


def _write_index(folder: Path, model: type[BaseModel], records: Sequence[BaseModel]) -> None:
    _write_parquet(folder / "instances.parquet", model, records)
    (folder / "instances.jsonl").write_bytes("".join(f"{record.model_dump_json()}\n" for record in records).encode())


def _write_parquet(path: Path, model: type[BaseModel], records: Sequence[BaseModel]) -> None:
    path.parent.mkdir(exist_ok=True)
    rows = [record.model_dump(mode="json") for record in records]
    with path.open("wb") as file:
        pq.write_table(pa.Table.from_pylist(rows, pa.schema(arrow_type(model))), file, compression="zstd")


def arrow_type(annotation: Any) -> Any:
    origin, arguments = typing.get_origin(annotation), get_args(annotation)
    if origin is typing.Literal:
        return _SCALARS[type(arguments[0])]
    if origin in (list, tuple):
        return pa.list_(arrow_type(arguments[0]))
    if origin in (typing.Annotated, typing.Union, types.UnionType):  # The unions here are all `X | None`.
        return arrow_type(arguments[0])
    if issubclass(annotation, BaseModel):
        return pa.struct({name: arrow_type(field.annotation) for name, field in annotation.model_fields.items()})
    return _SCALARS[annotation]
