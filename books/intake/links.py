"""The linked tables of all an operator's exports, and the rows whose links lead nowhere."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from books.intake.layers import Layer
from books.mapping import KEYS
from books.tables import BOOK_TABLES, LINKED_TABLES, conform, schema

# Each link: a table and its column, and the table and column that it must be found in.
LINKS = (
    ("cases", "payer", "rate_cards", "payer"),
    ("authorisations", "case", "cases", "case"),
    ("authorisations", "service", "rate_cards", "service"),
    ("services", "authorisation", "authorisations", "authorisation"),
    ("claims", "case", "cases", "case"),
    ("claims", "service_record", "services", "service_record"),
    ("claims", "claim", "ledger", "reference"),
    ("case_messages", "case", "cases", "case"),
)
_LINES_SHOWN = 5


@dataclass(frozen=True)
class Orphans:
    """The rows of one export that break one link. It quotes nothing from them."""

    table: str
    column: str
    missing_from: str
    export: str
    lines: list[int]

    def __str__(self) -> str:
        more = f" and {len(self.lines) - _LINES_SHOWN:,} more" if len(self.lines) > _LINES_SHOWN else ""
        lines = f"line{'s' * (len(self.lines) > 1)} {', '.join(map(str, self.lines[:_LINES_SHOWN]))}{more}"
        return (
            f"Broken link in {self.table}, {lines} (export {self.export}): the {self.column} is not in "
            f"{self.missing_from}. Such rows are kept, and take no fault until the link is mended."
        )


def link_key(column: str) -> pl.Expr:
    """Letter case breaks no link, here or once it is a token."""
    return pl.col(column).cast(pl.String).str.to_lowercase()


def linked_tables(layers: Sequence[Layer], postings: pl.DataFrame) -> tuple[dict[str, pl.DataFrame], list[Orphans]]:
    """By field of `Books`. A later export's row replaces the one with its key, and all other rows stay."""
    if not any(getattr(layer.export, name).height for layer in layers for name in LINKED_TABLES):
        return {}, []

    def stacked(name: str) -> pl.DataFrame:
        frames: list[pl.DataFrame] = [
            getattr(each.export, name).with_columns(export=pl.lit(each.export_id)) for each in layers
        ]
        return pl.concat(frames)

    rows = {name: stacked(name).filter(pl.struct(*map(link_key, KEYS[name])).is_last_distinct()) for name in KEYS}
    standing = pl.concat(frame.select("export", "line", table=pl.lit(name)) for name, frame in rows.items())
    rows["linked_details"] = stacked("linked_details").join(
        standing, on=standing.columns, how="semi", maintain_order="left"
    )
    tables = {name: conform(frame, schema(BOOK_TABLES[name])) for name, frame in rows.items()}
    return tables, list(_orphans({**rows, "ledger": postings}))


def _orphans(rows: Mapping[str, pl.DataFrame]) -> Iterator[Orphans]:
    for table, column, target, key in LINKS:
        known = rows[target].select(link_key(key)).to_series().drop_nulls().unique()
        ways = (column, "batch") if target == "ledger" else (column,)  # A claim may be posted with its batch.
        broken = rows[table].filter(*(~link_key(way).is_in(known.implode()).fill_null(False) for way in ways))
        for export, lines in broken.group_by("export", maintain_order=True).agg("line").iter_rows():
            yield Orphans(table, column, target, export, lines)
