from dataclasses import replace

import polars as pl
import pytest

from books.contracts import breaches
from tests.ledgers import SHOP, intake_of, read

INTAKE = intake_of(SHOP)
BOOKS, TOTALS = INTAKE.books, {"export0": read(SHOP).totals}
CENTS = pl.col("amount_cents")


@pytest.mark.parametrize(
    ("books", "broken"),
    [
        (BOOKS, []),
        (
            replace(BOOKS, postings=BOOKS.postings.with_columns(CENTS.shift(1, fill_value=CENTS.last()))),
            ["vouchers_balance"],
        ),
        (replace(BOOKS, accounts=BOOKS.accounts.tail(-1)), ["accounts_exist"]),
        (replace(BOOKS, postings=BOOKS.postings.head(-2)), ["totals_equal_source"]),
        (replace(BOOKS, postings=BOOKS.postings.with_columns(CENTS * 10)), ["totals_equal_source"]),
    ],
)
def test_each_contract_fails_alone(books, broken):
    found = breaches(books, INTAKE.set_aside, TOTALS)
    assert [breach.contract for breach in found] == broken
    assert all(breach.values and "Assets" not in breach.cause for breach in found)
