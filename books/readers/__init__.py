"""One reader for each format. A new format is a module here that is a `Reader`, and its name in READERS.

A new kind of table is a preset in `data/presets.toml`.
"""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Protocol

from books.export import EXPORT_TABLES, Export, ReadOptions, SourceFile
from books.readers import journal
from books.readers.beancount import vouchers as beancount
from books.readers.checks import checked
from books.readers.tabular import linked, parquet, table, workbook


class Reader(Protocol):
    TITLE: str  # What users call the format.

    def recognises(self, source: SourceFile) -> bool: ...

    def read(self, source: SourceFile, options: ReadOptions) -> Export: ...


# Formats with a signature. A file that has none is a table if a preset fits it, and else perhaps a journal.
READERS = ["camt", "saft", "xaf", "ofx", "bai2", "mt940", "sie", "iif"]
READERS += ["fec_xml", "einvoices.ubl", "einvoices.cii", "beancount.vouchers"]

_TABLES = (
    "tables with known headers, such as voucher,date,account,party,memo,debit,credit. Name other headers with "
    "--column FIELD=HEADER, and every header of a linked table under [linked] in operator.toml"
)
_EXPORT = "export the books as CSV, XLSX or another format that tieout reads"
# The starts of files that cannot be read, and what to do with them.
_BINARY = {
    rb"\xd0\xcf\x11\xe0": "this is an old or password-protected workbook; save it as XLSX, without a password",
    rb"%PDF-|\x89PNG|\xff\xd8\xff": f"this is a PDF or a picture; {_EXPORT}",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!|\xfd7zXZ": "this is a compressed file; unpack it",
    rb"SQLite format 3": f"this is a program's own database; {_EXPORT}",
}
_UNREAD = {
    rb"(?is).{0,400}?<(html|table|Workbook)\b": "this seems to be a table in HTML or XML; open it, and save it as XLSX",
    rb"(?i)\W*!(Type:|Account)": "this seems to be a QIF file; download the statement as OFX or CSV",
    rb'\s*(\[\s*)?\{\s*"': f"this seems to be JSON; {_EXPORT}",
    rb"(?s).*?\n:34F:": "this seems to be an MT942 interim report, which has no balances; download the MT940 statement",
}


def read_export(path: Path, options: ReadOptions | None = None) -> Export:
    """Reads one export. Faults in single rows come back as problems; a file that cannot be read at all is refused."""
    options = options or ReadOptions()
    source = SourceFile(path, encoding=options.encoding, is_strict=not options.predates_questions)
    export = replace(_read(source, options), encoding=options.encoding)
    contents = EXPORT_TABLES.keys() - {"identities", "stated"}
    if not export.problems and all(getattr(export, name).is_empty() for name in contents):
        raise source.refuse("the file holds no vouchers, statements or lists")
    return checked(export)


def _read(source: SourceFile, options: ReadOptions) -> Export:
    if cause := _seems_to_be(source, _BINARY):
        raise source.refuse(cause)
    is_text = not (workbook.is_workbook(source) or parquet.is_parquet(source))
    if is_text and re.match("(?:[^\0]\0){8}", source.head):
        raise source.refuse("this seems to be text in UTF-16; give --encoding utf-16-le")
    if is_text and not source.head.strip():
        raise source.refuse("the file is empty")
    if options.linked and (declared := linked.read(source, options)):
        return declared
    readers: list[Reader] = [import_module(f"{__name__}.{name}") for name in READERS]
    if is_text and (reader := next((reader for reader in readers if reader.recognises(source)), None)):
        return reader.read(source, options)
    if is_text and source.path.suffix.lower() in journal.SUFFIXES:
        return _read_journal(source, options)
    is_journal = is_text and journal.recognises(source)
    if export := table.read(source, options, only_ledgers=is_journal):
        return export
    if is_journal:
        return _read_journal(source, options)
    if is_text:
        next(source.blocks())  # A header is not known if it is garbled, and this then says so.
    if cause := _seems_to_be(source, _UNREAD):
        raise source.refuse(cause)
    known = ", ".join(["ledger journals", *(reader.TITLE for reader in readers), f"and {_TABLES}"])
    raise table.nearly_a_table(source) or source.refuse(f"the format is not recognised. tieout reads {known}")


def _seems_to_be(source: SourceFile, causes: dict[bytes, str]) -> str | None:
    return next((cause for start, cause in causes.items() if re.match(start, source.start[:4096])), None)


def _read_journal(source: SourceFile, options: ReadOptions) -> Export:
    return beancount.read(source, options) if beancount.has_its_syntax(source) else journal.read(source, options)
