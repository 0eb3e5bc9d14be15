"""One reader for each format. A new format is a module here that is a `Reader`, and its name in READERS.

A new kind of table is a preset in `data/presets.toml`.
"""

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


def read_export(path: Path, options: ReadOptions | None = None) -> Export:
    """Reads one export. Faults in single rows come back as problems; a file that cannot be read at all is refused."""
    source = SourceFile(path)
    export = _read(source, options or ReadOptions())
    contents = EXPORT_TABLES.keys() - {"identities", "stated"}
    if not export.problems and all(getattr(export, name).is_empty() for name in contents):
        raise source.refuse("the file holds no vouchers, statements or lists")
    return checked(export)


def _read(source: SourceFile, options: ReadOptions) -> Export:
    if source.start.startswith(b"\xd0\xcf\x11\xe0"):
        raise source.refuse("this is an old or password-protected workbook; save it as XLSX, without a password")
    is_text = not (workbook.is_workbook(source) or parquet.is_parquet(source))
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
    known = ", ".join(["ledger journals", *(reader.TITLE for reader in readers), f"and {_TABLES}"])
    raise table.nearly_a_table(source) or source.refuse(f"the format is not recognised. tieout reads {known}")


def _read_journal(source: SourceFile, options: ReadOptions) -> Export:
    return beancount.read(source, options) if beancount.has_its_syntax(source) else journal.read(source, options)
