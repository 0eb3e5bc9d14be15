"""Invented businesses, written as raw exports so that they pass through the real readers."""

from dataclasses import dataclass
from pathlib import Path

from books.synthetic.business import Business, simulate
from books.synthetic.evidence import write_evidence
from books.synthetic.exports import write_journal, write_table

YEAR = 2025


@dataclass(frozen=True)
class SyntheticOperator:
    name: str
    export: Path
    currency: str
    evidence: tuple[Path, ...] = ()  # Its own bank statement and invoice lists.


def write_operators(folder: Path) -> list[SyntheticOperator]:
    """A consultancy that keeps a journal, a wholesaler that exports a table, and a training firm with evidence."""
    businesses = [
        (Business("en_US", "USD", "Consulting", staff=4, invoices=7, bills=4, card_spends=14, seed=1), "main.journal"),
        (
            Business(
                "en_GB", "GBP", "Sales", staff=6, invoices=16, bills=9, card_spends=8, seed=2, vat=20, imports_in="EUR"
            ),
            "ledger.csv",
        ),
        (Business("en_US", "USD", "Workshops", staff=2, invoices=4, bills=3, card_spends=10, seed=3), "books.ledger"),
    ]
    folder.mkdir(parents=True, exist_ok=True)
    operators = []
    for business, file in businesses:
        name, vouchers = simulate(business, YEAR)
        (write_table if file.endswith(".csv") else write_journal)(vouchers, business.currency, folder / file)
        evidence = write_evidence(vouchers, business, folder) if file == "books.ledger" else ()
        operators.append(SyntheticOperator(name, folder / file, business.currency, evidence))
    return operators
