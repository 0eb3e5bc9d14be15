"""Documents: what each one prints, and the tables that hold it and its machine-read extract."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import polars as pl

from books.money import DECIMALS
from faults.pages import template
from faults.policy import CREDIT_NOTE
from faults.rows import frame

GOODS, EQUIPMENT, WAGES, TAX = "Goods and services", "Equipment", "Wages", "Tax"
CHARGE, SMALL_AMOUNT = "Amount as advised", "Small amount, such as the test of an account"
STATUSES = ("issued", "void", "open", "cancelled")
ORDER = "order"
LAYOUTS = 3


class Document(NamedTuple):
    key: str  # Private until the documents are numbered, and then the id.
    voucher: str | None  # Private.
    kind: str
    date: datetime.date
    party: str | None
    cents: int  # The total that governs, with tax, in `currency`.
    currency: str
    reference: str | None = None
    through: str | None = None
    tax_cents: int = 0
    tax_percent: int | None = None  # Given in place of the tax, which must then be computed.
    status: str = "issued"
    part_of: str | None = None
    replaces: str | None = None
    equipment: bool = False
    wages: bool = False
    plain: bool = False  # Whether it alone gives its voucher's amount, with no sum or rule applied.
    unbooked: bool = False  # One of the operator's own invoices that its ledger lacks.
    layout: int = 0
    approved: bool = False
    misread_cents: int | None = None  # What the extract gives instead of the total.
    amended: bool = False  # Whether the misread amount is printed, and the total written over it by hand.
    withdrawn: bool = False  # Stamped so on the original, which the extract missed.
    supply: str = GOODS  # What it is for, unless that is equipment or wages.
    is_advice: bool = False  # Nobody would send an invoice for it.

    @property
    def subject(self) -> str:
        return EQUIPMENT if self.equipment else WAGES if self.wages else self.supply

    @property
    def extract_cents(self) -> int:
        return self.cents if self.misread_cents is None else self.misread_cents

    @property
    def text(self) -> str:
        """The original, as printed."""
        blanks = {
            "party": self.party,
            "date": self.date,
            "reference": self.reference,
            "against": self.kind == CREDIT_NOTE and self.part_of,
            "currency": self.currency,
            "supply": not (self.equipment or self.wages) and self.supply,
            "printed": money_text(self.extract_cents if self.amended else self.cents, self.currency),
            "by_hand": self.amended and money_text(self.cents, self.currency),
            "percent": self.tax_percent,
            "tax": self.tax_cents and money_text(self.tax_cents, self.currency),
        }
        filled = tuple(name for name, value in blanks.items() if value)
        cancelled = self.withdrawn or self.status in ("void", "cancelled")
        is_tax_return = 10 * abs(self.cents - self.tax_cents) < abs(self.tax_cents)
        heading = "wages" if self.wages else "tax" if is_tax_return else self.kind
        if self.is_advice and heading in ("expense", "income"):
            heading = "advice"
        return _form(heading, self.layout, self.equipment, cancelled, self.approved, filled).format_map(blanks)


@cache
def _form(kind: str, layout: int, equipment: bool, cancelled: bool, approved: bool, blanks: tuple[str, ...]) -> str:
    """A month has thousands of documents and few forms, so the template is rendered once for each form."""
    marks = {"kind": kind, "layout": layout, "equipment": equipment, "cancelled": cancelled, "approved": approved}
    return template("original.txt").render(marks | {name: f"{{{name}}}" for name in blanks}).strip()


def money_text(cents: int, currency: str) -> str:
    units, rest = divmod(abs(cents), 10 ** DECIMALS[currency])
    return f"{'-' * (cents < 0)}{units:,}" + (f".{rest:0{DECIMALS[currency]}}" if DECIMALS[currency] else "")


@dataclass(frozen=True)
class Papers:
    documents: Mapping[str, Document]  # By id, in order.
    earlier: "Papers | None" = None  # Which these change and add to, so that only the difference is printed.

    def tables_with(self, changed: Sequence[Document]) -> dict[str, pl.DataFrame]:
        """The tables, with these documents in place of those that have their ids."""
        if not changed:
            return self.tables
        tables, rows = dict(self.tables), Papers({d.key: d for d in sorted(changed, key=lambda d: d.key)}).tables
        for name, table in self.tables.items():
            is_changed = table["document_id"].is_in([document.key for document in changed])
            if not table.filter(is_changed).equals(rows[name]):
                tables[name] = table.filter(~is_changed).merge_sorted(rows[name], "document_id")
        return tables

    @cached_property
    def by_voucher(self) -> dict[str, list[Document]]:
        """The documents in force come first."""
        found: dict[str, list[Document]] = {}
        replaced = {document.replaces for document in self.documents.values()}
        for document in sorted(self.documents.values(), key=lambda document: document.key in replaced):
            if document.voucher:
                found.setdefault(document.voucher, []).append(document)
        return found

    @cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        documents = self.documents.values()
        if earlier := self.earlier:
            return earlier.tables_with([d for d in documents if d is not earlier.documents.get(d.key)])
        return {
            "documents": frame("documents", map(_extract, documents)),
            "document_lines": frame("document_lines", (line for document in documents for line in _lines(document))),
            "originals": frame("originals", ((document.key, document.text) for document in documents)),
        }


def _extract(d: Document) -> tuple[object, ...]:
    head = d.key, d.kind, d.date, d.party, d.extract_cents, d.reference, d.through, d.currency
    return *head, None if d.tax_percent else d.tax_cents, d.tax_percent, d.status, d.part_of, d.replaces


def _lines(document: Document) -> Iterator[tuple[str, int, str, int]]:
    tax = 0 if document.tax_percent else document.tax_cents
    yield document.key, 1, document.subject, document.extract_cents - tax
    if tax:
        yield document.key, 2, TAX, tax
