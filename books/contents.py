"""Everything that an export says, in any format, for a scan to look for."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from books.export import Export, SourceFile

_PIECE_CHARS = 2**24


@dataclass(frozen=True)
class Contents:
    """Each series holds distinct values, and no nulls."""

    identities: pl.DataFrame  # As `tables.IDENTITIES`, with the parties of postings, statement lines and invoices.
    references: pl.Series
    texts: pl.Series  # Memos, descriptions, and the keys and names of accounts.
    files: list[Path]

    def raw_text(self) -> Iterator[str]:
        """The files' bytes, decoded afresh, in pieces of whole lines. It holds what no reader looks at, too."""
        for path in self.files:
            text, start = SourceFile(path).text, 0
            while start < len(text):
                end = text.find("\n", start + _PIECE_CHARS) + 1 or len(text)
                yield text[start:end]
                start = end


def contents(export: Export) -> Contents:
    rows = (export.postings, export.statement_lines, export.invoices)
    parties = _distinct(*(frame["party"] for frame in rows)).to_frame("value").with_columns(kind=pl.lit("party"))
    texts = (export.postings["memo"], export.statement_lines["description"], export.invoices["memo"])
    return Contents(
        pl.concat([export.identities, parties]).unique(maintain_order=True),
        _distinct(*(frame["reference"] for frame in rows)),
        _distinct(*texts, export.postings["account"], export.accounts["account"], export.accounts["name"]),
        export.files,
    )


def _distinct(*columns: pl.Series) -> pl.Series:
    return (
        pl.concat([column.unique(maintain_order=True) for column in columns]).drop_nulls().unique(maintain_order=True)
    )
