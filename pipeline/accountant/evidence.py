"""A case's sources, as a person sees them."""

import threading
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from harness.close.controls import CallRefused
from harness.documents import mail
from harness.documents.pages import page_png
from harness.documents.texts import file_text
from harness.schema.submission import is_path
from harness.schema.tables import MANUAL
from harness.schema.task import located
from pipeline.accountant.queue import Case

LEDGER = "ledger"
_DRAWING = threading.Lock()  # One LibreOffice at a time is enough for one reader.


@dataclass(frozen=True)
class Shown:
    pages: list[tuple[int, int]] = field(default_factory=list)  # Each attachment's number, or 0, and a page of it.
    text: str = ""
    rows: list[dict[str, Any]] = field(default_factory=list)


def sources(case: Case) -> list[str]:
    paths = dict.fromkeys(source for matter in case.matters for source in matter.evidence if is_path(source))
    return [*paths, LEDGER, MANUAL, "task.md"]


def shown(case: Case, source: str) -> Shown:
    if source == LEDGER:
        return Shown(rows=_ledger(case))
    path = located(case.folder, source)
    attached = len(mail.attachments(path.read_bytes())) if path.suffix == ".eml" else 0
    pages = [(part, page + 1) for part in range(attached + 1) for page in range(_page_count(case, source, part))]
    return Shown(pages, file_text(path))


def drawn(case: Case, source: str, attachment: int, page: int) -> tuple[bytes, int]:
    with _DRAWING:
        return page_png(located(case.folder, source), page, attachment)


def _page_count(case: Case, source: str, attachment: int) -> int:
    try:
        return drawn(case, source, attachment, 1)[1]
    except CallRefused:  # It is text, or there is no LibreOffice to draw it.
        return 0


def _ledger(case: Case) -> list[dict[str, Any]]:
    """The matters' own vouchers, and then their bank lines."""
    ids = [source for matter in case.matters for source in matter.evidence]
    journal = case.task.tables["journal"].filter(pl.col("voucher_id").is_in(ids)).rename({"voucher_id": "record"})
    bank = case.task.tables["bank_lines"].filter(pl.col("line_id").is_in(ids))
    return [*journal.to_dicts(), *bank.rename({"line_id": "record", "description": "memo"}).to_dicts()]
