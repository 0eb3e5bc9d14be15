"""Small books for tests, and the steps that take them to a given stage. Every name here is invented."""

import shutil
import tempfile
import textwrap
from functools import cache
from pathlib import Path

import pytest

from books.chart import classify
from books.intake.combining import Layer, combine
from books.operator import Operator
from books.readers import read_export
from faults.injector.inject import inject
from faults.injector.targets import FaultTarget
from faults.months.month import Origin
from faults.months.scopes import scopes
from faults.randomness import KeyedRandom
from harness.runner import sandbox

ROOT = Path(__file__).parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
HEADER = "voucher,date,account,party,memo,debit,credit\n"
OPERATOR = "OP_0123456789abcdef"
KEYED_RANDOM = KeyedRandom(b"test")

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the public test data is not beside this checkout")


@cache
def needs(program):
    if program == "bwrap":
        remedy = sandbox.obstacle()
        return pytest.mark.skipif(remedy is not None, reason=str(remedy))
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"{program} is not installed")


SHOP = """
2024-01-01 Opening balances
    Assets:Bank  $5,000.00
    Equity:Opening Balances

2024-01-20 Quillon Paper
    Expenses:Supplies  $10.00
    Assets:Bank

2024-02-03 (A-1001) Vantrell Foods | Invoice for catering
    Assets:Receivable  $1,230.00
    Income:Sales

2024-02-05 Orsolt Estates | Rent for February
    Expenses:Rent  $850.00
    Assets:Bank

2024-02-09 Quillon Paper | Ordered by Ysolde Brandvik
    Expenses:Supplies  $45.10
    Liabilities:Payable

2024-02-20 (A-1001) Vantrell Foods
    Assets:Bank  $1,230.00
    Assets:Receivable

2024-03-02 Orsolt Estates | Rent for March
    Expenses:Rent  $850.00
    Assets:Bank
"""
SALE, RENT, BILL, RECEIPT = (f"2024-02-{day:02}.0000000" for day in (3, 5, 9, 20))


def read(text, name="books.txt", options=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return read_export(path, options)


def amounts(export):
    return [*export.postings["amount_cents"], *export.statement_lines["amount_cents"]]


def operator_of(*exports, **settings):
    accounts = {account: classify(account) for export in exports for account in export.postings["account"]}
    return Operator(**{"format_version": 1, "name": "Zephrine Works", "currency": "USD", **settings}, accounts=accounts)


def intake_of(*texts):
    exports = [read(text) for text in texts]
    assert [problem for export in exports for problem in export.problems] == []
    layers = [Layer(f"export{number}", number, export) for number, export in enumerate(exports)]
    return combine(layers, operator_of(*exports).chart(), "USD")


def month_of(text=SHOP, period="2024-02", **options):
    return scopes(intake_of(text).books, period, Origin(OPERATOR, "train", True), **options)[0]


def task_of(kind, voucher, text=SHOP):
    return inject(month_of(text), FaultTarget(kind, voucher), KEYED_RANDOM)


def effect_of(record):
    return {line.account: line.amount_cents for line in record.oracle.reference_submission.adjustments[0].lines}
