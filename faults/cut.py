"""Cuts one month out of an operator's books, as the folder that its tasks are made from."""

from pathlib import Path

from books.tables import Books
from faults.chance import Chance
from faults.mix import Mix
from faults.month import Origin, clean_month


def cut_month(books: Books, period: str, origin: Origin, chance: Chance, mix: Mix, folder: Path) -> dict[str, int]:
    """Returns counts for the build's report, or raises UnusableMonth."""
    month = clean_month(books, period, origin, chance, mix.max_lines)
    month.write(folder)
    return {name: month.frames[name].height for name in ("bank_lines", "documents")}
