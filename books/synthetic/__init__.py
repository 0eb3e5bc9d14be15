"""Invented businesses, written as raw exports so that they pass through the real readers."""

from dataclasses import dataclass
from pathlib import Path

from books.synthetic.business import Business, simulate
from books.synthetic.exports import write_journal, write_table

YEAR = 2025


@dataclass(frozen=True)
class SyntheticOperator:
    name: str
    export: Path
    currency: str


def write_operators(folder: Path) -> list[SyntheticOperator]:
    """A consultancy and a training firm that keep journals, and a wholesaler that exports a table."""
    businesses = [
        (Business("en_US", "USD", "Consulting", staff=4, invoices=7, bills=4, card_spends=14, seed=1), "main.journal"),
        (Business("en_GB", "GBP", "Sales", staff=6, invoices=16, bills=9, card_spends=8, seed=2, vat=20), "ledger.csv"),
        (Business("en_US", "USD", "Workshops", staff=2, invoices=4, bills=3, card_spends=10, seed=3), "books.ledger"),
    ]
    folder.mkdir(parents=True, exist_ok=True)
    operators = []
    for business, file in businesses:
        name, vouchers = simulate(business, YEAR)
        (write_table if file.endswith(".csv") else write_journal)(vouchers, business.currency, folder / file)
        operators.append(SyntheticOperator(name, folder / file, business.currency))
    return operators
