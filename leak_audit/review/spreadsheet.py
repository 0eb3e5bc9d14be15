"""CSV files that people open in a spreadsheet: text stays text, and they are read back however they were saved."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from books.export import SourceFile


def render_rows(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return buffer.getvalue()


def _as_text(cell: str) -> str:
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula else cell


def read_rows(path: Path, key: str) -> list[tuple[int, dict[str, str]]]:
    """Each row with its line, from under the header that has the columns `key` and verdict."""
    source = SourceFile(path)
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(source.text), delimiter=separator, skipinitialspace=True)
        try:
            for header in reader:
                names = [cell.strip().lower().replace(" ", "_") for cell in header]
                if {key, "verdict"} <= set(names):
                    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
                    return [(line, dict(zip(names, cells, strict=False))) for line, cells in rows if any(cells)]
        except csv.Error:
            raise source.refuse("this is not a readable CSV file", reader.line_num) from None
    raise source.refuse(f"no header with {key} and verdict was found; import the file that --export wrote")
