import datetime

import pytest

from books.problems import BadInput
from books.readers import read_export
from tests.ledgers import read

BOOKS = """\
option "title" "Zephrine Works"
option "operating_currency" "EUR"
plugin "beancount.plugins.auto_accounts"
* An outline's "heading
2024-01-01 open Assets:Bank:Current EUR
  number: "0042-77"

2024-01-31 * "Orsolt; Estates" "Rent for
January" #office ^A-17 ; a comment
  contact: "Ysolde Brandvik"
  Expenses:Rent   1,234.50 EUR
  ; another
  Assets:Bank:Current
"""


def rows(text, *columns):
    export = read(text, "books.beancount")
    assert export.problems == []
    return export.postings.select(columns).rows()


def transaction(*postings):
    return BOOKS + '2024-02-01 * "Trip"\n' + "".join(f"  {posting}\n" for posting in postings)


@pytest.mark.parametrize("name", ["books.beancount", "books.txt", "books.journal"])
def test_a_transaction_is_a_voucher(name):
    export = read(BOOKS, name)
    assert (export.format, export.currency, export.problems) == ("beancount", "EUR", [])
    assert export.postings.select("account", "amount_cents", "party", "memo", "reference", "line").rows() == [
        ("Expenses:Rent", 123450, "Orsolt; Estates", "Rent for January", "A-17", 11),
        ("Assets:Bank:Current", -123450, "Orsolt; Estates", "Rent for January", "A-17", 13),
    ]
    assert export.accounts["type"].to_list() == ["asset", "expense"]
    assert export.identities.rows() == [("Zephrine Works", "own"), ("0042-77", "detail"), ("Ysolde Brandvik", "party")]


@pytest.mark.parametrize(
    ("amount", "cents", "foreign"),
    [
        ("100.00 USD @ 0.925 EUR", 9250, 10000),
        ("-100.00 USD @@ 92.50 EUR", -9250, -10000),
        ("1,000 JPY @ 0.0061 EUR", 610, 1000),
        ("-2 FUND {1,000.00 EUR, 2024-01-05} @ 1200.00 EUR", -200000, None),
        ("3 FUND {{50.00 EUR}}", 5000, None),
    ],
)
def test_a_posting_counts_at_its_cost_or_else_its_price(amount, cents, foreign):
    text = transaction(f"Assets:Other {amount}", "Assets:Bank:Current")
    assert rows(text, "amount_cents", "foreign_amount_cents")[2:] == [(cents, foreign), (-cents, None)]


def test_the_other_amounts_settle_a_price_with_part_of_a_cent():
    text = transaction("Expenses:Travel 10.01 USD @ 0.925 EUR", "Assets:Bank:Current -9.26 EUR")
    assert rows(text, "amount_cents")[2:] == [(926,), (-926,)]


def test_a_pad_books_on_its_own_day_what_the_next_balance_lacks():
    text = BOOKS + "2024-01-02 pad Assets:Bank Equity:Opening\n2024-02-01 balance Assets:Bank 765.50 EUR\n"
    day = datetime.date(2024, 1, 2)
    assert rows(text, "date", "account", "amount_cents")[:2] == [
        (day, "Assets:Bank", 200000),
        (day, "Equity:Opening", -200000),
    ]


def test_a_balance_holds_at_the_start_of_its_day():
    assert len(rows(BOOKS + "2024-01-31 balance Assets:Bank:Current 0 EUR\n", "account")) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOOKS + "2024-02-01 balance Assets:Bank -1,234.48 EUR\n", "assertion does not hold"),
        (BOOKS + 'plugin "spread_over_months"\n', "plugin"),
        (BOOKS + "Expenses:Rent 5.00 EUR\n", "neither a directive"),
        (BOOKS + "2024-02-01 close Assets:Old\n  Expenses:Rent 5.00 EUR\n", "can have no postings"),
        (BOOKS + 'include "../other.beancount"\n', "inside the folder"),
        (BOOKS.replace("01-31", "02-31"), "not a date"),
        (transaction("Expenses:Travel 1,50 EUR", "Assets:Cash"), "plain amount"),
        (transaction("Expenses:Travel 10/3 EUR", "Assets:Cash"), "arithmetic"),
        (transaction("Expenses:Travel 500 JPY", "Assets:Cash"), "second currency"),
        (transaction("Expenses:Travel 1.005 EUR", "Assets:Cash"), "part of a cent"),
        (transaction("Assets:Fund -2 FUND {}", "Assets:Cash"), "cost written out"),
        (transaction("Assets:Fund 2 FUND {10.00 # 5.00 EUR}", "Assets:Cash"), "cost written out"),
        (transaction("Expenses:Travel 5 EUR", "Assets:Cash", "Assets:Card"), "only one posting"),
        (transaction("Expenses:Travel 5 EUR", "Assets:Cash -4 EUR"), "does not balance"),
    ],
)
def test_what_cannot_be_read_exactly_is_refused(text, cause):
    assert cause in read(text, "books.beancount").refusals[0].cause


def test_a_quote_that_is_never_closed_is_refused():
    with pytest.raises(BadInput, match="line 14: a quote is never closed"):
        read(BOOKS + '2024-02-01 * "Trip\n', "books.beancount")


def test_each_included_file_is_read_once(tmp_path):
    (tmp_path / "2024.bean").write_text(BOOKS + 'include "main.bean"\n')
    (tmp_path / "main.bean").write_text('include "*.bean"\ninclude "2024.bean"\n')
    export = read_export(tmp_path / "main.bean")
    assert ([path.name for path in export.files], export.problems) == (["main.bean", "2024.bean"], [])
    assert export.totals == {"vouchers": 1, "lines": 2, "debit_cents": 123450, "credit_cents": 123450}
