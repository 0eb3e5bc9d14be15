"""The records as JSONL and as Parquet. The Parquet schema comes from the models, so it is the same in every tranche."""

import datetime
import types
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), datetime.date: pa.string()}


def write_index(folder: Path, model: type[BaseModel], records: Sequence[BaseModel]) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "instances.jsonl").write_bytes("".join(f"{record.model_dump_json()}\n" for record in records).encode())
    rows = [record.model_dump(mode="json") for record in records]
    with (folder / "instances.parquet").open("wb") as file:
        pq.write_table(pa.Table.from_pylist(rows, pa.schema(_arrow_type(model))), file, compression="zstd")


def _arrow_type(annotation: Any) -> Any:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return _SCALARS[type(arguments[0])]
    if origin is list:
        return pa.list_(_arrow_type(arguments[0]))
    if origin in (typing.Annotated, typing.Union, types.UnionType):  # The unions here are all `X | None`.
        return _arrow_type(arguments[0])
    if issubclass(annotation, BaseModel):
        return pa.struct({name: _arrow_type(field.annotation) for name, field in annotation.model_fields.items()})
    return _SCALARS[annotation]
