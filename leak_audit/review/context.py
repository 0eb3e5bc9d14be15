"""Where an item stands in the delivered files: its row among its neighbours, its line among theirs, or its document."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from leak_audit.cache import Cache
from leak_audit.extract import extract
from leak_audit.extract.piece import Picture, Texts
from leak_audit.extract.text import nested
from leak_audit.known.coined import Coined
from leak_audit.ocr.paper import is_filed
from leak_audit.ocr.reader import Ocr
from leak_audit.review.pages import pages
from leak_audit.review.queue import Item

BESIDE = ("account", "party", "amount_cents")
_AROUND = 2
_MOST_CHARS = 400


@dataclass(frozen=True)
class ShownPage:
    caption: str
    rows: list[list[str]]
    is_picture: bool


@dataclass(frozen=True)
class Context:
    columns: list[str]  # Empty for lines of text.
    rows: list[list[str]]
    row: int = 0
    column: int = 0
    pages: list[ShownPage] = field(default_factory=list)  # Of a document, which has no `rows`.
    display_names: list[str] = field(default_factory=list)  # The words among all this that tieout coined.


def context(folder: Path, item: Item, coined: Coined | None = None, ocr: Cache | None = None) -> Context:
    """A decoy has its host's, with itself in the host's place. `ocr` spares reading a picture again."""
    path, coined = folder / item.path, coined or Coined()
    if not (item.is_in_document or item.picture):
        near = _neighbours(folder, item)
        return replace(near, display_names=coined.words_in([item.text, *(cell for row in near.rows for cell in row)]))
    data = path.read_bytes()
    shown = [ShownPage(p.caption, p.rows, bool(p.draw)) for p in pages(path.name, data)] if item.is_in_document else []
    said = _all_text(item.path, data, Ocr(ocr or Cache())) if coined.issued else ()
    return Context([], [], pages=shown, display_names=coined.words_in(said))


def cells_beside(folder: Path, item: Item) -> dict[str, object]:
    """Those of BESIDE that the item's row has, where it stands in a table."""
    near = _neighbours(folder, item) if item.path.endswith(".parquet") else Context([], [])
    cells = dict(zip(near.columns, near.rows[near.row], strict=True)) if near.columns else {}
    return {name: int(cell) if name.endswith("_cents") else cell for name in BESIDE if (cell := cells.get(name))}


def _all_text(name: str, data: bytes, ocr: Ocr) -> Iterator[str]:
    keys = []
    for piece in extract(name, data):
        if isinstance(piece, Picture):
            keys += ocr.add(piece.image, is_paper=piece.is_paper or is_filed(name)).get("paper", [])
        elif piece.kind != "raw":
            yield from map(str, piece.values)
    ocr.read()
    yield from map(ocr.text, keys)


def _neighbours(folder: Path, item: Item) -> Context:
    """Of the first line, where an item has several."""
    path, text, shown = folder / item.path, (item.host or item.text).split("\n")[0], item.text.split("\n")[0]
    found = None
    if path.is_file():
        data = path.read_bytes()
        found = (_in_table(data, text) if path.suffix == ".parquet" else None) or _in_lines(path.name, data, text)
    found = found or Context([], [])
    rows = [[(shown if cell == text else cell)[:_MOST_CHARS] for cell in row] for row in found.rows]
    return Context(found.columns, rows, found.row, found.column)


def _in_table(data: bytes, text: str) -> Context | None:
    table = pl.read_parquet(data)
    for column in table.select(pl.col(pl.String)):
        if (at := column.index_of(text)) is not None:
            start = max(at - _AROUND, 0)
            near = table[start : at + _AROUND + 1]
            near = near.select(name for name, cells in near.to_dict().items() if cells.null_count() < near.height)
            rows = [["" if cell is None else str(cell) for cell in row] for row in near.iter_rows()]
            return Context(near.columns, rows, at - start, near.columns.index(column.name))
    return None


def _in_lines(name: str, data: bytes, text: str) -> Context | None:
    """The lines of the value that holds the text, or else the strings that stand beside it in the file."""
    for piece in extract(name, data):
        if isinstance(piece, Texts) and piece.kind != "raw":
            values = piece.values if isinstance(piece.values, list) else piece.values.drop_null().to_pylist()
            for value in values:
                if text in value and value != text:
                    lines = [line for part in (nested(value) or ([value],))[0] for line in part.split("\n")]
                    if text in lines:
                        return _around(lines, text)
            if text in values:
                return _around(values, text)
    return None


def _around(lines: list[str], text: str) -> Context:
    lines = [line for line in lines if line.strip()]
    at = lines.index(text)
    start = max(at - 2 * _AROUND, 0)
    return Context([], [[line] for line in lines[start : at + 2 * _AROUND + 1]], at - start)
