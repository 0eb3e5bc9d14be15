"""An export's place among the others of its operator."""

import datetime
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from books.export import EXPORT_TABLES, Export
from books.tables import LINKED_TABLES

Days = tuple[datetime.date, datetime.date]


@dataclass(frozen=True)
class Layer:
    export_id: str
    batch: int  # Exports that were added together share a batch, and do not replace one another.
    export: Export
    ties: Mapping[str, str] = field(default_factory=dict)  # The ledger account of each bank account.

    @property
    def statements(self) -> pl.DataFrame:
        """With `bank_account` always given, and `account` where it is tied."""
        unnamed = pl.col("bank_account").fill_null(f"export {self.export_id}")
        tied = unnamed.replace_strict(dict(self.ties), default=None, return_dtype=pl.String)
        return self.export.statements.with_columns(unnamed, account=tied if self.ties else pl.lit(None, pl.String))


def export_id(export: Export) -> str:
    """Depends on the bytes, and not on what the file is called."""
    digests = hashlib.sha256()
    for path in export.files:
        with path.open("rb") as file:
            digests.update(hashlib.file_digest(file, "sha256").digest())
    return digests.hexdigest()[:16]


def says_the_same(one: Export, other: Export) -> bool:
    """The same bytes can say something else when they are read with other options."""
    frames = ((getattr(one, name), getattr(other, name)) for name in EXPORT_TABLES.keys() - {"statements"})
    return all(a.drop("file", strict=False).equals(b.drop("file", strict=False)) for a, b in frames)


def may_replace(later: Export, earlier: Export) -> bool:
    if earlier.postings.filter(replaced_by(earlier, [later])).height:
        return True
    if any(getattr(later, name).height and getattr(earlier, name).height for name in LINKED_TABLES):
        return True
    tables = ((getattr(later, name), getattr(earlier, name)) for name in ("statement_lines", "invoices", "balances"))
    return any(
        old.filter(pl.col("date").is_between(new["date"].min(), new["date"].max())).height
        for new, old in tables
        if new["date"].count()
    )


def replaced_by(earlier: Export, later: Sequence[Export]) -> pl.Expr:
    """The test for the postings that go. An opening voucher replaces only another."""
    reopened = within(export.opens_between for export in later) & pl.lit(earlier.opens)
    return within(export.covers for export in later) | reopened


def replacing(layer: Layer, layers: Iterable[Layer]) -> list[Days]:
    """The days that later batches cover."""
    return [other.export.covers for other in layers if other.batch > layer.batch and other.export.covers]


def within(ranges: Iterable[Days | None]) -> pl.Expr:
    return pl.any_horizontal(False, *(pl.col("date").is_between(*days) for days in ranges if days))


def months_of(first: datetime.date, last: datetime.date) -> list[str]:
    return [f"{day:%Y-%m}" for day in pl.date_range(first.replace(day=1), last, "1mo", eager=True)]
