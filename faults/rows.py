"""Ids and frames for a task's tables."""

from collections.abc import Iterable, Sequence

import polars as pl

from harness.schema.tables import ALL_IDS, TABLES

_EMPTY = {table: schema.to_frame() for table, schema in TABLES.items()}


def record_id(table: str, number: int) -> str:
    return f"{ALL_IDS[table][1]}{number:05}"


def record_ids(table: str, numbers: pl.Expr) -> pl.Expr:
    column, letter = ALL_IDS[table]
    return (letter + numbers.cast(pl.String).str.zfill(5)).alias(column)


def frame(table: str, rows: Iterable[Sequence[object]]) -> pl.DataFrame:
    columns = list(zip(*rows, strict=True))
    return pl.DataFrame(columns, TABLES[table], orient="col") if columns else _EMPTY[table]


def numbered(table: str, rows: Iterable[Sequence[object]]) -> pl.DataFrame:
    """The rows, each after an id that counts them."""
    return frame(table, ((record_id(table, number), *row) for number, row in enumerate(rows, 1)))
