"""The records as JSONL and as Parquet. The Parquet schema comes from the models, so it is the same in every tranche."""

import datetime
import types
import typing
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, get_args

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json as pj
import pyarrow.parquet as pq
from pydantic import BaseModel

from harness.schema.records import PublicRecord, Record

SPLITS = {split: f"splits/{split}.parquet" for split in get_args(PublicRecord.model_fields["split"].annotation)}
INDEXES = frozenset(
    {*SPLITS.values(), *(f"{side}/instances.{form}" for side in ("tasks", "graders") for form in ("jsonl", "parquet"))}
)
_READING = pj.ReadOptions(use_threads=False, block_size=2**24)  # No record may be longer than a block.
_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), datetime.date: pa.string()}


def write_indexes(folder: Path, records: Sequence[Record]) -> None:
    """Hugging Face `datasets` takes a split from a file and never from a column, so each split has a file too."""
    _write_index(folder / "graders", Record, records)
    public = _write_index(folder / "tasks", PublicRecord, (record.public() for record in records))
    for split, path in SPLITS.items():
        (folder / path).unlink(missing_ok=True)
        if own := public.filter(pc.field("split") == split):
            _write_parquet(folder / path, own)


def write_lines(path: Path, records: Iterable[BaseModel]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        file.writelines(f"{record.model_dump_json()}\n".encode() for record in records)


def _write_index(folder: Path, model: type[BaseModel], records: Iterable[BaseModel]) -> Any:
    write_lines(folder / "instances.jsonl", records)
    with (folder / "instances.jsonl").open("rb") as file:
        table = pj.read_json(file, _READING, pj.ParseOptions(explicit_schema=pa.schema(arrow_type(model))))
    _write_parquet(folder / "instances.parquet", table)
    return table


def _write_parquet(path: Path, table: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        pq.write_table(table.combine_chunks(), file, compression="zstd")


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
