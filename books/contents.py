"""Everything that an export says, in any format, for a scan to look for."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from books.export import Export, SourceFile
from books.readers import markup, ofx
from books.readers.tabular import parquet, workbook
from books.tables import BOOK_TABLES, LINKED_TABLES

_PIECE_LINES = 100_000


@dataclass(frozen=True)
class Contents:
    """Each series holds distinct values, and no nulls."""

    identities: pl.DataFrame  # As `tables.IDENTITIES`, with the parties of postings, statement lines and invoices.
    references: pl.Series
    texts: pl.Series  # Memos, descriptions, and the keys and names of accounts.
    files: list[Path]
    encoding: str | None = None

    def raw_text(self) -> Iterator[str]:
        """The files' bytes, decoded afresh, in pieces of whole lines. It holds what no reader looks at, too."""
        for path in self.files:
            source = SourceFile(path, encoding=self.encoding, is_strict=False)
            if workbook.is_workbook(source):
                yield from _in_pieces(workbook.texts(source))
            elif parquet.is_parquet(source):
                yield from _in_pieces(parquet.texts(source))
            elif markup.root_name(source) not in (None, "OFX"):
                with source.open() as file:
                    yield from _in_pieces(markup.texts(source, file))
            elif ofx.recognises(source):
                yield from map(html.unescape, source.blocks())
            else:
                yield from source.blocks()


def contents(export: Export) -> Contents:
    rows = (export.postings, export.statement_lines, export.invoices)
    parties = _distinct(*(frame["party"] for frame in rows)).to_frame("value").with_columns(kind=pl.lit("party"))
    texts = (export.postings["memo"], export.statement_lines["description"], export.invoices["memo"])
    keys = [
        getattr(export, name)[column]
        for name in (*LINKED_TABLES, "linked_details")
        for column, declared in BOOK_TABLES[name].items()
        if declared.treatment == "reference"
    ]
    return Contents(
        pl.concat([export.identities, parties]).unique(maintain_order=True),
        _distinct(*(frame["reference"] for frame in rows), *keys),
        _distinct(*texts, export.postings["account"], export.accounts["account"], export.accounts["name"]),
        export.files,
        export.encoding,
    )


def _distinct(*columns: pl.Series) -> pl.Series:
    return (
        pl.concat([column.unique(maintain_order=True) for column in columns]).drop_nulls().unique(maintain_order=True)
    )


def _in_pieces(texts: Iterator[str]) -> Iterator[str]:
    while piece := list(islice(texts, _PIECE_LINES)):
        yield "\n".join(piece) + "\n"
