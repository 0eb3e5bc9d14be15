"""A table's cells as text, whichever kind of file holds them."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

import polars as pl

HEAD_ROWS = 250  # The header is among the first 50. The rest show what the columns hold.
MAX_COLUMNS = 500
BATCH_ROWS = 50_000
# A row's label.
TOTAL = (
    r"(?i)^((grand |sub-?)?totals?|sum|summe|gesamt(summe|betrag)?|zwischensumme|sous-total|subtotaal|totaal|summa|"
    r"totalt|totaux)\b"
)

Row = tuple[int, list[str]]  # A line number, and cells.
# Makes a row with too many cells fit the header, where it can.
Mend = Callable[[list[str]], list[str]]


class Body(Protocol):
    def __call__(self, header: Row, mend: Mend | None) -> Iterator[pl.DataFrame]:
        """The rows below the header, in batches: `line`, a column for each position, and `surplus` for any beyond."""


@dataclass(frozen=True)
class Sheet:
    head: list[Row]
    body: Body
    number: int = 1
    properties: list[str] = field(default_factory=list)  # What the file says about itself, such as its author.


def body_schema(width: int) -> pl.Schema:
    return pl.Schema({"line": pl.Int64, **dict.fromkeys(map(str, range(width)), pl.String), "surplus": pl.String})


def body_frame(rows: list[Row], width: int) -> pl.DataFrame:
    padded = [
        [line, *cells[:width], *[None] * (width - len(cells)), " ".join(cells[width:]).strip() or None]
        for line, cells in rows
    ]
    return pl.DataFrame(padded, body_schema(width), orient="row")


def header_key(header: str) -> str:
    """A header without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header.replace("#", "no").casefold())))
