"""Parquet tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from books.export import MAX_UNPACKED_BYTES, SourceFile
from books.readers.tabular.sheet import BATCH_ROWS, HEAD_ROWS, Mend, Row, Sheet

MAX_ROWS = 50_000_000


def is_parquet(source: SourceFile) -> bool:
    return source.start.startswith(b"PAR1")


def sheets(source: SourceFile) -> Iterator[Sheet]:
    def body(header: Row, mend: Mend | None) -> Iterator[pl.DataFrame]:
        line = 2  # As in a spreadsheet, below the header.
        for batch in _batches(source):
            cells = batch.rename({name: str(position) for position, name in enumerate(batch.columns)})
            yield cells.with_columns(line=pl.int_range(line, line + batch.height), surplus=pl.lit(None, pl.String))
            line += batch.height

    with _opened(source) as file:
        names = file.schema_arrow.names
    rows = next(_batches(source), pl.DataFrame()).head(HEAD_ROWS).fill_null("").rows()
    yield Sheet(list(enumerate([names, *map(list, rows)], 1)), body)


def texts(source: SourceFile) -> Iterator[str]:
    """The names of the columns, the file's metadata, and every value."""
    with _opened(source) as file:
        yield from file.schema_arrow.names
        stated = (file.metadata.metadata or {}).items()
        yield from (value.decode(errors="replace") for key, value in stated if key != b"ARROW:schema")
    for batch in _batches(source):
        yield from (text for column in batch for text in column.drop_nulls().unique(maintain_order=True))


def _batches(source: SourceFile) -> Iterator[pl.DataFrame]:
    with _opened(source) as file:
        for batch in file.iter_batches(BATCH_ROWS):
            yield pl.DataFrame([_as_text(column) for column in pl.DataFrame(batch)])


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype == pl.Binary:
        return pl.Series(column.name, [None if v is None else str(v) for v in column.to_list()], pl.String)
    texts = column.cast(pl.String)
    if column.dtype.is_float() or column.dtype.is_decimal():
        # A whole number may be a code, and 1.234 is no thousand here.
        return texts.replace("NaN", None).str.replace(r"\.0$", "").str.replace(r"(\.[0-9]{3})$", "${1}0")
    return texts


@contextmanager
def _opened(source: SourceFile) -> Iterator[Any]:
    import pyarrow  # Slow to load, and most exports are text.
    import pyarrow.parquet

    try:
        with source.open() as data:
            file = pyarrow.parquet.ParquetFile(data)
            groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
            if file.metadata.num_rows > MAX_ROWS or sum(group.total_byte_size for group in groups) > MAX_UNPACKED_BYTES:
                limits = f"{MAX_UNPACKED_BYTES // 2**30} GiB or {MAX_ROWS:,} rows"
                raise source.refuse(f"unpacked, the file is over the limit of {limits}")
            yield file
    except (pyarrow.ArrowException, OSError, ValueError, pl.exceptions.PolarsError) as error:
        raise source.refuse("the Parquet file is damaged", None, repr(error)) from None
