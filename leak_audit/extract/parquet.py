"""A Parquet file's values, dictionaries, names, metadata and raw bytes."""

import base64
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from leak_audit.extract.piece import Member, Piece, Texts, leaves, raw_runs


def read_parquet(data: bytes) -> Iterator[Piece]:
    metadata = pq.read_metadata(pa.BufferReader(data))
    stated = dict(metadata.metadata or {})
    columns = [metadata.schema.column(index).path for index in range(metadata.num_columns)]
    described = [*_embedded(stated.pop(b"ARROW:schema", b"")), *leaves(stated)]
    yield Texts([*described, *(name for path in columns for name in path.split("."))], "metadata")

    # Reading as dictionaries brings out values that a dictionary page holds and no row uses.
    for group in range(metadata.num_row_groups):
        chunks = map(metadata.row_group(group).column, range(metadata.num_columns))
        coded = [chunk.path_in_schema for chunk in chunks if not _is_delta_encoded(chunk)]
        file = pq.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=coded, pre_buffer=False)
        for number, column in enumerate(file.reader.read_row_group(group, use_threads=False).columns, 1):
            for chunk in column.chunks:
                yield from _values(chunk, f"column {number}")
    yield raw_runs(data)


def _is_delta_encoded(chunk: Any) -> bool:
    """Arrow cannot read delta-encoded text as a dictionary."""
    return any(encoding.startswith("DELTA_") for encoding in chunk.encodings)


@lru_cache(maxsize=256)
def _embedded(encoded: bytes) -> tuple[str, ...]:
    """The text of Arrow's copy of the schema, which many files share."""
    if not encoded:
        return ()
    schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(encoded)))
    return tuple(leaves([schema.metadata, *map(_described, schema)]))


def _described(field: Any) -> list[object]:
    children = (field.type.field(index) for index in range(field.type.num_fields))
    return [field.name, field.metadata, getattr(field.type, "tz", None), *map(_described, children)]


def _values(array: Any, place: str) -> Iterator[Piece]:
    kind = array.type
    if pa.types.is_dictionary(kind):
        yield from _values(array.dictionary, place)
    elif isinstance(array, pa.ExtensionArray):
        yield from _values(array.storage, place)
    elif pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        array.validate(full=True)
        yield Texts(array, place)
    elif pa.types.is_struct(kind):
        for child in array.flatten():
            yield from _values(child, place)
    elif pa.types.is_nested(kind):
        yield from _values(array.values, place)
    elif not pa.types.is_primitive(kind):
        yield from (Member("", value, place) for value in set(array.to_pylist()) if isinstance(value, bytes))
