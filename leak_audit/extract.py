"""Every string that a file holds, wherever the format lets one hide."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

MAX_FILE_BYTES = 2**30
_PRINTABLE = re.compile(rb"[A-Za-z][ -~]{7,}")


class Unreadable(Exception):
    """The message is the cause, and quotes nothing from the file."""


@dataclass(frozen=True, slots=True)
class Text:
    value: str
    place: str  # Numbers only: a column's name or a key may be the leak.
    raw: bool = False  # A run of bytes from a binary file, which may be noise.


def texts(name: str, data: bytes) -> list[Text]:
    try:
        if name.endswith(".parquet") or data.startswith(b"PAR1"):
            return list(_parquet(data))
        text = data.decode()
        if "\0" in text:
            raise Unreadable("this kind of file cannot be scanned")
        if name.endswith(".json"):
            return [Text(value, "a key or value") for value in _json(text)]
        lines = [(f"line {number}", line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        if name.endswith(".jsonl"):
            return [Text(value, place) for place, line in lines for value in _json(line)]
        return [Text(line, place) for place, line in lines]
    except UnicodeDecodeError:
        raise Unreadable("this is neither Parquet nor UTF-8 text, so it cannot be scanned") from None
    except (pa.ArrowException, OSError, ValueError, RecursionError):
        raise Unreadable("the file is damaged, so it cannot be scanned") from None


def _json(text: str) -> Iterator[str]:
    # Objects are kept as pairs, or a repeated key would hide its first value.
    return _leaves(json.loads(text, object_pairs_hook=list))


def _leaves(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, bytes):
        yield value.decode()
    elif isinstance(value, dict):
        yield from _leaves(list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)


def _parquet(data: bytes) -> Iterator[Text]:
    metadata = pq.read_metadata(pa.BufferReader(data))
    stated = dict(metadata.metadata or {})
    schemas = [metadata.schema.to_arrow_schema().remove_metadata()]
    if embedded := stated.pop(b"ARROW:schema", None):
        schemas.append(pa.ipc.read_schema(pa.py_buffer(base64.b64decode(embedded))))
    described = [stated, *(schema.metadata for schema in schemas), *(_described(f) for s in schemas for f in s)]
    yield from (Text(value, "metadata") for value in _leaves(described))

    # Reading as dictionaries brings out values that a dictionary page holds and no row uses.
    leaves = [metadata.schema.column(index).path for index in range(metadata.num_columns)]
    table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=leaves).read(use_threads=False)
    for number, column in enumerate(table.columns, 1):
        place = f"column {number}"
        yield from (Text(value, place) for chunk in column.chunks for value in _values(chunk))
    yield from (Text(run.decode(), "raw bytes", raw=True) for run in set(_PRINTABLE.findall(data)))


def _described(field: Any) -> list[object]:
    children = (field.type.field(index) for index in range(field.type.num_fields))
    return [field.name, field.metadata, getattr(field.type, "tz", None), *map(_described, children)]


def _values(array: Any) -> Iterator[str]:
    kind = array.type
    if pa.types.is_dictionary(kind):
        yield from _values(array.dictionary)
    elif pa.types.is_struct(kind):
        for child in array.flatten():
            yield from _values(child)
    elif pa.types.is_nested(kind):
        yield from _values(array.values)
    elif not pa.types.is_primitive(kind):
        yield from _leaves(array.to_pylist())
