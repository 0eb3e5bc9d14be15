"""Cuts one operator's months for a tranche. Each is kept under a hash of its inputs, and reused while it is whole."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl
from pydantic import BaseModel, ValidationError

from books.dates import month_bounds
from books.store import read_books
from books.tables import Books
from faults.generate.cut import cut_month
from faults.injector.mix import Mix
from faults.months.month import Origin, UnusableMonth
from faults.randomness import KeyedRandom
from pipeline.workspace.atomic import new_folder
from pipeline.workspace.digests import folder_digest

_FEWEST_MONTHS = 2  # The first month of the books has no history, so it is seldom enough alone.


class CutMonth(BaseModel):
    lines: int
    counts: dict[str, int] = {}
    digest: str = ""
    unusable: str | None = None
    reused: bool = False


@dataclass(frozen=True)
class MonthCutter:
    books: Path
    periods: list[str]  # In the order in which they are taken.
    origin: Origin
    chance: KeyedRandom
    mix: Mix
    quota: int | None
    enough_lines: int | None  # A small tranche from large books needs few of their months.
    cache: Path

    def folder(self, period: str) -> Path:
        return self.cache / period / "month"

    def run(self) -> dict[str, CutMonth]:
        """The periods that it came to."""
        books, cuts = cache(lambda: read_books(self.books)), dict[str, CutMonth]()
        for period in self.periods:
            usable = [cut.lines for cut in cuts.values() if not cut.unusable]
            enough = self.enough_lines and sum(usable) >= self.enough_lines and len(usable) >= _FEWEST_MONTHS
            if enough or len(usable) == self.quota:
                break
            cuts[period] = self._kept(period) or self._cut(books, period)
        return cuts

    def _kept(self, period: str) -> CutMonth | None:
        try:
            cut = CutMonth.model_validate_json((self.cache / period / "cut.json").read_bytes())
            whole = cut.unusable or cut.digest == folder_digest(self.folder(period))
        except (FileNotFoundError, ValidationError):
            return None
        return cut.model_copy(update={"reused": True}) if whole else None

    def _cut(self, books: Callable[[], Books], period: str) -> CutMonth:
        cut = CutMonth(lines=books().postings.select(pl.col("date").is_between(*month_bounds(period)).sum()).item())
        with new_folder(self.cache / period) as folder:
            try:
                cut.counts = cut_month(books(), period, self.origin, self.chance, self.mix, folder / "month")
                cut.digest = folder_digest(folder / "month")
            except UnusableMonth as cause:
                cut.unusable = str(cause)
            (folder / "cut.json").write_text(cut.model_dump_json())
        return cut
