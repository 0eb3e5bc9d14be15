"""Books on disk: one Parquet file for each table, and for each month of postings."""

import io
from pathlib import Path

import polars as pl

from books.tables import BOOK_TABLES, MONTH, Books

_WHOLE_TABLES = [name for name in BOOK_TABLES if name != "postings"]


def parquet_bytes(frame: pl.DataFrame) -> bytes:
    """Equal frames give equal bytes only once rechunked, with a fixed row group size."""
    buffer = io.BytesIO()
    frame.rechunk().write_parquet(buffer, row_group_size=100_000, statistics=False)
    return buffer.getvalue()


def write_books(books: Books, folder: Path) -> None:
    (folder / "postings").mkdir(parents=True)
    for name in _WHOLE_TABLES:
        (folder / f"{name}.parquet").write_bytes(parquet_bytes(getattr(books, name)))
    for (month,), postings in books.postings.with_columns(MONTH).partition_by("month", as_dict=True).items():
        (folder / "postings" / f"{month}.parquet").write_bytes(parquet_bytes(postings.drop("month")))


def stored_months(folder: Path) -> list[str]:
    return sorted(path.stem for path in (folder / "postings").iterdir())


def read_books(folder: Path) -> Books:
    months = [folder / "postings" / f"{month}.parquet" for month in stored_months(folder)]
    tables = {name: pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in _WHOLE_TABLES}
    return Books(pl.read_parquet(months, glob=False), **tables)
