"""Books on disk: one Parquet file for each table, and for each month of postings."""

import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from books.tables import BOOK_TABLES, Books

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
    postings = books.postings
    if not postings["date"].is_sorted():
        postings = postings.sort(pl.col("date").dt.truncate("1mo"), maintain_order=True)
    start = 0
    for count, month in postings["date"].dt.truncate("1mo").rle().struct.unnest().iter_rows():
        (folder / "postings" / f"{month:%Y-%m}.parquet").write_bytes(parquet_bytes(postings.slice(start, count)))
        start += count


def stored_months(folder: Path) -> list[str]:
    return sorted(path.stem for path in (folder / "postings").iterdir())


def read_books(folder: Path, columns: Sequence[str] | None = None) -> Books:
    """`columns` are those of the postings, where not all are needed."""
    months = [folder / "postings" / f"{month}.parquet" for month in stored_months(folder)]
    tables = {name: pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in _WHOLE_TABLES}
    return Books(pl.read_parquet(months, columns=list(columns) if columns else None, glob=False), **tables)
