"""XLSX workbooks. A cell is read as it was typed: a date as a date, and a code with its leading zeros."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import IO, Any

import polars as pl

from books.export import MAX_FIELD_CHARS, MAX_UNPACKED_BYTES, TOO_LONG, SourceFile
from books.problems import BadInput
from books.readers import markup
from books.readers.tabular.sheet import BATCH_ROWS, HEAD_ROWS, Mend, Row, Sheet, body_frame

_MAX_ROWS = 2**20  # As in Excel.
_LONGEST_TEXT = 10 * MAX_FIELD_CHARS  # Bytes. An escaped character takes up to ten.
_WIDE = 64  # columns
_NUMBER = re.compile(r"=\s*([-+]?[0-9]*\.?[0-9]+)\s*")
_PROPERTIES = ("creator", "lastModifiedBy", "Company", "Manager")


def is_workbook(source: SourceFile) -> bool:
    return source.start.startswith(b"PK\x03\x04") and zipfile.is_zipfile(source.path)


def sheets(source: SourceFile) -> Iterator[Sheet]:
    properties: list[str] = []
    with _archive(source) as archive:
        for name in {"docProps/core.xml", "docProps/app.xml"} & set(archive.namelist()):
            properties += markup.texts(source, archive.open(name), _PROPERTIES)
    with _opened(source, formulas=True) as book:
        count = len(book.worksheets)
    for index in range(count):
        body = _Body(source, index)
        if head := list(islice(body.rows(), HEAD_ROWS)):
            yield Sheet(head, body, index + 1, sorted(properties))


def texts(source: SourceFile) -> Iterator[str]:
    """The text of every cell, comment, sheet name and property."""
    with _archive(source) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"(docProps/.*|xl/(sharedStrings|worksheets/[^/]*|.*[cC]omment.*|persons/.*))\.xml", name):
                yield from markup.texts(source, archive.open(name), ("t", "author", "text", "lpwstr", *_PROPERTIES))
    with _opened(source, formulas=True) as book:
        yield from book.sheetnames


@contextmanager
def _archive(source: SourceFile) -> Iterator[zipfile.ZipFile]:
    with _readable(source), zipfile.ZipFile(source.path) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            raise source.refuse("this is an archive, and no XLSX workbook; unpack it, or save it as XLSX")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise source.refuse(f"unpacked, the file is over the limit of {MAX_UNPACKED_BYTES // 2**30} GiB")
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")):
                _check_lengths(source, archive.open(name))
                markup.check_start(source, archive.open(name))
        yield archive


def _check_lengths(source: SourceFile, member: IO[bytes]) -> None:
    """openpyxl holds a cell several times over before it can be measured. A long stretch without a tag shows one."""
    while len(piece := member.read(_LONGEST_TEXT)) == _LONGEST_TEXT:
        if b"<" not in piece:
            raise source.refuse(TOO_LONG)


@contextmanager
def _opened(source: SourceFile, formulas: bool) -> Iterator[Any]:
    import openpyxl  # Slow to load, and most exports are text.

    with _readable(source), source.open() as file:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(file, read_only=True, data_only=not formulas, keep_links=False)
        yield book


@contextmanager
def _readable(source: SourceFile) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception as error:  # noqa: BLE001 - a damaged workbook can raise nearly anything, and may be quoted in it
        raise source.refuse("the workbook is damaged; save it again as XLSX", None, repr(error)) from None


@dataclass(frozen=True)
class _Body:
    source: SourceFile
    index: int

    def __call__(self, header: Row, mend: Mend | None) -> Iterator[pl.DataFrame]:
        rows = (row for row in self.rows() if row[0] > header[0])
        while batch := list(islice(rows, BATCH_ROWS)):
            yield body_frame(batch, len(header[1]))

    def rows(self) -> Iterator[Row]:
        """A formula is its saved value. One that is only a number is that number, since some reports save it as 0."""
        saved = self._cells(formulas=False)  # Opened only when there is a formula.
        for line, cells in self._cells(formulas=True):
            values = [cell.value for cell in cells]
            formulas = [position for position, cell in enumerate(cells) if cell.data_type == "f"]
            results = next(row for number, row in saved if number == line) if formulas else ()
            for position in formulas:
                number, result = _NUMBER.fullmatch(str(values[position])), results[position]
                if number or result.value is not None or result.data_type in ("s", "str"):
                    values[position] = float(number[1]) if number else result.value
            if any(texts := [_text(value, cell) for value, cell in zip(values, cells, strict=True)]):
                yield line, texts

    def _cells(self, formulas: bool) -> Iterator[tuple[int, Any]]:
        with _opened(self.source, formulas) as book:
            sheet = book.worksheets[self.index]
            sheet.reset_dimensions()  # Many programs state them wrongly.
            for line, cells in enumerate(sheet.iter_rows(), 1):
                if line > _MAX_ROWS:
                    raise self.source.refuse(f"a sheet has more than {_MAX_ROWS:,} rows")
                yield line, _trimmed(cells) if formulas and len(cells) > _WIDE else cells


def _trimmed(cells: tuple[Any, ...]) -> tuple[Any, ...]:
    """Without the empty cells that lead up to one that is only formatted. openpyxl fills the gap with one object."""
    from openpyxl.cell.read_only import EMPTY_CELL

    filled = [cell.column for cell in cells if cell is not EMPTY_CELL and cell.value is not None]
    return cells[: max([_WIDE, *filled])]


def _text(value: object, cell: Any) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    number = format(Decimal(repr(value)).normalize(), "f")
    if re.fullmatch("0+", cell.number_format or ""):
        return number.zfill(len(cell.number_format))
    return f"{number}0" if re.search(r"\.[0-9]{3}$", number) else number  # 1.234 is no thousand here.
