"""One reader for each format. A new format is a module with `recognises` and `read`, and a line in READERS."""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

from books.export import Export, ReadOptions, SourceFile, voucher_problems
from books.readers import journal, table


class Reader(Protocol):
    def recognises(self, source: SourceFile) -> bool: ...

    def read(self, source: SourceFile, options: ReadOptions) -> Export: ...


READERS: list[Reader] = [
    table,
    journal,
]


def read_export(path: Path, options: ReadOptions | None = None) -> Export:
    """Reads one export. Faults in single rows come back as problems; a file that cannot be read at all is refused."""
    source = SourceFile(path)
    if not source.text.strip():
        raise source.refuse("the file is empty")
    reader = next((reader for reader in READERS if reader.recognises(source)), None)
    if reader is None:
        raise source.refuse(
            "the format is not recognised. tieout reads ledger and hledger journals, "
            f"and text tables headed {','.join(table.REQUIRED)}"
        )
    export = reader.read(source, options or ReadOptions())
    if export.postings.is_empty() and not export.problems:
        raise source.refuse("the file holds no vouchers")
    problems = [*export.problems, *voucher_problems(export.postings)]
    problems.sort(key=lambda problem: (problem.file, problem.line or 0))
    return replace(export, problems=problems)
