import re
from dataclasses import replace

import polars as pl
import pytest

from deid.key import Key
from deid.ledger import deidentify, differences
from deid.tokens import Vault
from tests.ledgers import OPERATOR, SHOP, intake_of, operator_of, read

CLAIM = """
2024-03-05 Bank | Zephrine Works owes Ysolde Brandvik for Clean Kitchen, bank fee on ysolde-taxi.pdf
    ; Receipt: ysolde-taxi.pdf
    Expenses:Travel  $9.00
    Liabilities:Reimbursement:Ysolde Brandvik
"""


def cleaned(text, **settings):
    books = intake_of(text).books
    return books, deidentify(books, operator_of(read(text), **settings), Vault(Key(b"k"), OPERATOR))


def test_a_name_has_one_token_in_accounts_and_memos_and_so_has_a_receipt():
    _, after = cleaned(CLAIM, identities=["Clean Kitchen"])
    line = after.postings.row(1, named=True)
    vault = Vault(Key(b"k"), OPERATOR)
    person, firm = vault.token("PARTY", "Ysolde Brandvik"), vault.token("PARTY", "Clean Kitchen")
    assert line["account"] == f"Liabilities:Reimbursement:{person}"
    assert line["memo"] == f"{OPERATOR} owes {person} for {firm}, bank fee on {line['reference']}"
    assert line["reference"].startswith("REF_")


@pytest.mark.parametrize(
    ("account", "shape"),
    [
        ("Assets:Receivable:Clean Kitchen", "Assets:Receivable:PARTY"),
        ("assets:receivable:general auto", "assets:receivable:PARTY"),
        ("Liabilities:Credit Card:Trust One", "Liabilities:Credit Card:PARTY"),
        ("Assets:Hobbin Savings 2", "Assets:PARTY Savings 2"),
        ("1000 First Direct", "1000 TEXT"),
        ("Liabilities:Payable:Sales Tax", "Liabilities:Payable:Sales Tax"),
        ("Assets:Bank:Business Account", "Assets:Bank:Business Account"),
    ],
)
def test_names_inside_account_names(account, shape):
    _, after = cleaned(f"2024-01-05 x\n  {account}  $1\n  Income:Sales\n")
    assert re.sub("_[0-9a-f]{16}", "", after.postings["account"][0]) == shape


def test_a_column_without_a_class_or_classed_drop_is_not_delivered():
    books = intake_of(SHOP).books
    books = replace(books, postings=books.postings.with_columns(clerk=pl.lit("Ysolde")))
    after = deidentify(books, operator_of(read(SHOP)), Vault(Key(b"k"), OPERATOR))
    assert not {"clerk", "source_id", "file"} & set(after.postings.columns)


def test_two_accounts_never_become_one():
    before, after = cleaned("2024-01-05 x\n  Expenses:Zorb-lax  $1\n  Expenses:Zorb lax  $1\n  ★  $1\n  Bank\n")
    assert (after.accounts["account"].n_unique(), differences(before, after)) == (4, [])


def test_tokens_stay_when_later_months_arrive():
    earlier, later = cleaned(SHOP)[1].postings, cleaned(SHOP + CLAIM)[1].postings
    assert earlier.drop("memo").equals(later.drop("memo").head(earlier.height))


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (pl.col("amount_cents") + 1, "the column amount_cents changed"),
        (pl.col("date").reverse(), "the column date changed"),
        (pl.col("party").reverse(), "lines no longer share the same party"),
        (pl.col("account").replace("Expenses:Rent", "Expenses:Supplies"), "lines no longer share the same account"),
    ],
)
def test_the_check_notices_a_change_to_what_happened(change, found):
    before, after = cleaned(SHOP)
    assert differences(before, after) == []
    assert differences(before, replace(after, postings=after.postings.with_columns(change))) == [found]
