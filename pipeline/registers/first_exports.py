"""Exports of format version 1, which were stored when tieout still guessed an encoding and a year-first date."""

import re
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from books import encodings
from books.dates import DateOrder
from books.export import ReadOptions, SourceFile
from books.problems import BadInput
from books.readers import read_export, sie
from books.readers.tabular import parquet, workbook
from pipeline.workspace.stored import read_stored, write_stored


class Guessed(BaseModel):
    """What was guessed then, as the answers that read the export in the same way now."""

    encoding: str | None = None
    date_order: DateOrder | None = None


def guessed_for(path: Path, options: ReadOptions, cache: Path) -> Guessed:
    """Worked out once. The next `add` records it with the export."""
    with suppress(BadInput):
        if known := read_stored(cache, Guessed):
            return known
    try:
        encoding = _encoding(SourceFile(path, is_strict=False))
        guessed = Guessed(encoding=encoding, date_order=options.date_order or _date_order(path, options, encoding))
    except BadInput:
        return Guessed(date_order=options.date_order)  # Reading the export reports it.
    with suppress(OSError):
        write_stored(cache, guessed)
    return guessed


def _encoding(source: SourceFile) -> str | None:
    from bs4.dammit import UnicodeDammit

    if workbook.is_workbook(source) or parquet.is_parquet(source) or encodings.marked(source.start):
        return None
    data = b"\n".join(path.read_bytes() for path in sorted(source.path.parent.rglob("*")) if path.is_file())
    page = sie.in_its_code_page(source).codec if sie.recognises(source) else "windows-1252"
    return None if data.isascii() else UnicodeDammit(data, user_encodings=["utf-8", page]).original_encoding


def _date_order(path: Path, options: ReadOptions, encoding: str | None) -> DateOrder | None:
    """A date such as 25/03/14 never started with its year."""

    def is_read(order: DateOrder | None) -> bool:
        answered = ReadOptions(
            options.currency, options.decimal_mark, order, options.columns, {}, encoding, predates_questions=True
        )
        return not read_export(path, answered).refusals

    source = SourceFile(path, encoding=encoding, is_strict=False)
    if not workbook.is_workbook(source) and not re.search(r"\b[0-9]{2}[./][0-9]{1,2}[./][0-9]{2}\b", source.head):
        return None
    orders: tuple[DateOrder | None, ...] = (None, "dmy", "mdy")
    return next(filter(is_read, orders), None)
