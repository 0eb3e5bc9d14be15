"""Small books whose purchases or sales are settled in many ways, and a `cross_tool` task from each."""

import datetime
from dataclasses import dataclass
from random import Random

import polars as pl

from faults.injector.linked_kinds import SETTLEMENT
from faults.linked.settlement import REFUNDS_BANK
from tests.linked import agency_month, books_of, certifying

CHART = {
    "Bank": ("asset", "cash"),
    "Debtors": ("asset", "receivables"),
    "Creditors": ("liability", "payables"),
    "Card": ("liability", None),
    "Owed to staff": ("liability", None),
    "VAT": ("liability", "tax"),
    "Sales": ("income", None),
    "Materials": ("expense", None),
    "Freight": ("expense", None),
}


@dataclass(frozen=True)
class Shape:
    through: str
    days: int | None = None  # Until it is paid, where that is a voucher of its own.
    payee: str | None = None  # Who is then paid, if not the invoice's party.
    percent: int = 0
    sign: int = 1
    named: bool = True
    freight: bool = False
    supplied: bool = False


# Each with the bank account of its correction, and whether the estimate is netted.
SHAPES = {
    "paid at once": (Shape("Bank"), "Bank", True),
    "with tax and a second expense": (Shape("Bank", percent=25, freight=True), "Bank", True),
    "payables, paid in the month": (Shape("Creditors", 4, percent=19), "Bank", True),
    "payables, paid next month": (Shape("Creditors", 30, percent=19), "Bank", False),
    "a card": (Shape("Card", 4, "Card issuer"), "Bank", False),
    "reimbursed": (Shape("Owed to staff", 4, "Clerk", percent=7), "Bank", False),
    "cash sales": (Shape("Bank", sign=-1, percent=20), "Bank", True),
    "sales on credit, with no parties": (Shape("Debtors", 4, sign=-1, named=False), "Bank", True),
    "sales, paid next month": (Shape("Debtors", 30, sign=-1, percent=20), "Bank", False),
    "no parties": (Shape("Creditors", 4, named=False), "Bank", True),
    "no bank": (Shape("Creditors", named=False), REFUNDS_BANK, False),
    "its own statement": (Shape("Creditors", 4, supplied=True), "Bank", True),
    "its own statement, and a card": (Shape("Card", 4, "Card issuer", supplied=True), REFUNDS_BANK, False),
}


def month_like(shape, random):
    vouchers, statement, sign = [], [], shape.sign
    for number in range(random.randint(5, 9)):
        date = datetime.date(2025, 5, random.randint(1, 24))
        party, net = f"Party {number % 4}" if shape.named else None, random.randint(3_000, 900_000)
        freight, tax = net // 9 * shape.freight, (net * shape.percent + 50) // 100
        total = sign * (net + tax)
        amounts = {"Materials" if sign > 0 else "Sales": sign * (net - freight), "Freight": freight, "VAT": sign * tax}
        vouchers.append((date, [(a, party, cents, None) for a, cents in (amounts | {shape.through: -total}).items()]))
        if shape.days:
            date, party = date + datetime.timedelta(days=shape.days), shape.payee or party
            vouchers.append((date, [(shape.through, party, total, None), ("Bank", party, -total, None)]))
            statement.append({"account": "Bank", "date": date, "amount_cents": -total, "description": "Paid"})
    if shape.days == 30:
        vouchers.append((datetime.date(2025, 4, 2), [("Bank", None, 100, None), ("Card", None, -100, None)]))
    return agency_month(books=books_of(CHART, vouchers, **({"statement_lines": statement} if shape.supplied else {})))


def is_netted(task, record):
    """Whether the bank line that is cited moves money the other way than the correction does."""
    (entry,) = record.oracle.reference_submission.adjustments
    line = task.tables["bank_lines"].filter(pl.col("line_id").is_in(entry.evidence)).row(0, named=True)
    return line["amount_cents"] * task.effect(entry.lines)[line["account"], None] < 0


def shaped_case(name, seed=0):
    """The first task, with its record and evidence, that is netted or refunded as the shape says."""
    shape, _, netted = SHAPES[name]
    month = month_like(shape, Random(f"{name} {seed}"))
    return next(case for case in certifying(month, SETTLEMENT) if is_netted(*case[:2]) == netted)
