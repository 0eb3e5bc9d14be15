"""`cross_tool` on books of many shapes."""

import datetime
import re
from dataclasses import dataclass
from itertools import islice
from random import Random

import polars as pl
import pytest

from faults.auditor.settlements import audit_settlements
from faults.folder import pages
from faults.linked.kinds import SETTLEMENT
from faults.linked.settlement import REFUNDS_BANK
from faults.linked.tasks import linked_sites
from faults.month import REFUNDS_ACCOUNT
from faults.policy import CUSTOMER_REFUNDS, PRICE_SENDER
from harness.task import Task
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
    "sales on credit": (Shape("Debtors", 4, sign=-1), "Bank", True),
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


def reduction_of(task, record):
    """With its tax, worked out as the policy says."""
    documents, invoice = task.tables["documents"].filter(status="issued"), record.fault.evidence[0]
    papers = documents.filter((pl.col("document_id") == invoice) | (pl.col("part_of") == invoice))
    mail = task.tables["messages"].filter(pl.col("body").str.contains(invoice), sender=PRICE_SENDER).sort("date")
    percent, is_note = int(re.findall(r"(\d+) percent", mail["body"][-1])[0]), pl.col("kind") == "credit_note"
    return [
        (papers.filter(~is_note)[column].fill_null(0).sum() * percent + 50) // 100
        + papers.filter(is_note)[column].sum()
        for column in ("amount_cents", "tax_cents")
    ]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
@pytest.mark.parametrize("name", SHAPES)
def test_books_of_any_shape_give_a_task_that_needs_every_source(name, seed):
    shape, bank, netted = SHAPES[name]
    month = month_like(shape, Random(f"{name} {seed}"))
    task, record, scene = next(case for case in certifying(month, SETTLEMENT) if is_netted(*case[:2]) == netted)
    assert record.certification.sources_needed == ["messages", "documents", "bank_lines"]
    assert not record.oracle.restores_source

    (entry,) = record.oracle.reference_submission.adjustments
    fix = {line.account: shape.sign * line.amount_cents for line in entry.lines}
    (reduction, tax), estimate = reduction_of(task, record), fix[bank]
    result, refunds = ("Materials", REFUNDS_ACCOUNT) if shape.sign > 0 else ("Sales", CUSTOMER_REFUNDS)
    expected = {result: tax - reduction, "VAT": -tax, bank: estimate, refunds: reduction - estimate}
    assert fix == {account: cents for account, cents in expected.items() if cents}
    assert 0 < estimate < reduction and bool(tax) == bool(shape.percent)

    assert refunds in (policy := pages(task, scene)["ledger/policy.md"]) and REFUNDS_BANK in policy
    if shape.supplied:
        own = task.tables["bank_lines"].filter(account="Bank")["amount_cents"]
        assert sorted(own) == sorted(month.frames["statement_lines"]["amount_cents"])
        assert record.source.evidence.bank_lines == ("supplied" if netted else "mixed")


def test_the_figure_to_tie_out_is_drawn_as_in_any_other_task():
    month = month_like(Shape("Creditors", 4), Random(0))
    measures = {record.oracle.measure for _, record, _ in islice(certifying(month, SETTLEMENT), 6)}
    assert len(measures) > 1 and measures <= set(month.facts.measures)


def test_the_auditor_finds_no_answer_where_a_second_voucher_is_wrong():
    task, record, scene = next(certifying(month_like(Shape("Bank"), Random(0)), SETTLEMENT))
    other = min(set(task.month["voucher_id"]) - record.fault.records)
    journal = task.tables["journal"].with_columns(pl.col("amount_cents") * (1 + (pl.col("voucher_id") == other)))
    assert audit_settlements(Task({**task.tables, "journal": journal}), scene.policy).answers == []


def test_a_voucher_with_two_equal_expenses_takes_no_fault():
    day, lines = datetime.date(2025, 5, 2), [("Materials", 4_000), ("Freight", 4_000), ("Bank", -8_000)]
    books = books_of(CHART, [(day, [(account, None, cents, None) for account, cents in lines])])
    assert linked_sites(agency_month(books=books))[SETTLEMENT] == []
