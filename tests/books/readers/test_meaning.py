"""No amount is silently lost or misread: each row is accounted for, and what a file leaves open is asked."""

import csv
import datetime
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from books.answers import Answers
from books.export import ReadOptions
from books.problems import BadInput
from books.readers.checks import row_counts
from tests.books import formats
from tests.books.formats import ENTRIES, VOUCHERS, amount, delimited
from tests.books.readers.test_general_ledgers import EXPORTS
from tests.books.readers.test_payments import PAYPAL, STRIPE
from tests.ledgers import read

BANK = "Date,Description,Amount"
LEDGER = "voucher,date,account,debit,credit"
WRITERS = (formats.quickbooks, formats.xero, formats.gnucash, formats.aicpa, formats.fec, formats.datev)
TABLES = {
    **{write.__name__: write(VOUCHERS) for write in WRITERS},
    **{name: text for name, text in EXPORTS.items() if name != "zoho-books"},
    "zoho-books": EXPORTS["zoho-books"].partition('2024"\n')[2],
    "paypal": PAYPAL,
    "stripe": STRIPE,
    "bank": formats.bank_table(ENTRIES),
    "plain": f"{LEDGER}\n1,2024-01-31,Rent,5.00,\n1,2024-01-31,Bank,,5.00\n",
    "invoices": "Invoice No,Date,Supplier,Total\n1,2024-01-31,Orsolt,1.00\n2,2024-01-31,Quillon,2.00\n",
    "trial balance": "Account,Debit,Credit\nBank,5.00,\nCapital,,5.00\n",
}
LAYOUT_WORDS = ["Total", "Subtotal", "Opening balance", "Closing balance", "Previous balance paid to Orsolt", "Summe"]
entries = st.lists(st.integers(-(10**7), -1), min_size=2, max_size=4, unique=True)


def outcome(text, **answers):
    """The amounts, or else what stops the file."""
    try:
        export = read(text, options=ReadOptions(answers=Answers(**answers)))
    except BadInput as error:
        return str(error)
    tables = (export.postings, export.statement_lines, export.invoices, export.balances)
    return " ".join(map(str, export.problems)) or [cents for table in tables for cents in table["amount_cents"]]


def cells_of(text):
    separator = max(",;|", key=text.count) if "|" not in text else "|"
    return list(csv.reader(io.StringIO(text), delimiter=separator)), separator


def day(number):
    return datetime.date(2024, 1, 13 + number)


@pytest.mark.slow
@pytest.mark.parametrize("name", TABLES)
@settings(max_examples=4)
@given(st.data())
def test_a_further_row_with_an_amount_is_booked_or_reported_whatever_its_words(name, data):
    """Its amount is no total, so arithmetic cannot show it to be layout."""
    rows, separator = cells_of(TABLES[name])
    clean = read(TABLES[name])
    tables = (clean.postings, clean.statement_lines, clean.invoices, clean.balances)
    model = rows[next(table for table in tables if table.height)["line"][0] - 1]
    figures = {"1234.50", "1234,50", "-1234.50", "850.10", "850,10", "1,230.05", "1230.05", "5.00", "1.00"}
    row = [f"777{cell[-3]}77" if cell in figures else "" for cell in model]
    assert any(row)
    row[data.draw(st.sampled_from([at for at, cell in enumerate(row) if not cell][:3]))] = data.draw(
        st.sampled_from(LAYOUT_WORDS)
    )
    text = delimited([*rows, row], separator)
    found = outcome(text)
    assert isinstance(found, str) or 77777 in map(abs, found)


@pytest.mark.slow
@pytest.mark.parametrize("name", TABLES)
@settings(max_examples=3)
@given(st.data())
def test_every_row_of_a_table_is_accounted_for(name, data):
    rows, separator = cells_of(TABLES[name])
    for _ in range(2):
        extra = data.draw(st.sampled_from([[], ["Page 1"], ["Total"], rows[-1], [*rows[-1], "x", "y"]]))
        rows.insert(data.draw(st.integers(len(rows) - 2, len(rows))), extra)
    try:
        counts = row_counts(read(delimited(rows, separator)))
    except BadInput:
        return
    left_out = [line for lines in counts.left_out.values() for line in lines]
    assert len(left_out) == len(set(left_out))
    assert counts.read + counts.reported + len(left_out) == sum(map(any, rows))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in TABLES if name != "trial balance"])
@pytest.mark.parametrize(("header", "cell"), [("Voided", "Yes"), ("Posting Status", "Draft")])
def test_no_reader_books_rows_that_a_further_column_takes_back(name, header, cell):
    rows, separator = cells_of(TABLES[name])
    first = next(at for at, row in enumerate(rows) if len(row) > 3 and row[0] != "EXTF")
    rows[first:] = [
        [*rows[first], header],
        *([*row, *[""] * (len(rows[first]) - len(row)), cell] for row in rows[first + 1 :]),
    ]
    found = outcome(delimited(rows, separator))
    assert isinstance(found, str) or not set(found) & set(outcome(TABLES[name])) - {0, 200000, -200000}


@settings(max_examples=10)
@given(entries, st.sampled_from([*LAYOUT_WORDS, "Total Energies", "New Balance 12"]), st.integers(0, 3), st.booleans())
def test_words_alone_never_make_an_entry_layout(cents, words, at, has_balance):
    rows = [
        [day(n), words if n == at else "Rent", amount(c), amount(10**9 + sum(cents[: n + 1]))]
        for n, c in enumerate(cents)
    ]
    text = delimited(row[: 3 + has_balance] for row in [[*BANK.split(","), "Balance"], *rows])
    if isinstance(found := outcome(text), str):
        assert "--worded-balance" in found and not has_balance
        found = outcome(text, worded="entry")
    assert found == cents


@settings(max_examples=10)
@given(entries, st.integers(1, 500), st.booleans(), st.sampled_from([1, -1]))
def test_the_running_balance_says_whether_fees_are_extra(cents, fee, is_extra, sign):
    moved = [each - fee * is_extra for each in cents]
    rows = [[day(n), "Rent", amount(c), amount(fee * sign), amount(sum(moved[: n + 1]))] for n, c in enumerate(cents)]
    rows.insert(0, [*BANK.split(","), "Fee", "Balance"])
    assert outcome(delimited(rows)) == moved
    unbalanced = delimited(row[:-1] for row in rows)
    assert "--fees" in outcome(unbalanced)
    assert outcome(unbalanced, fees="extra" if is_extra else "included") == moved


@settings(max_examples=10)
@given(entries, st.sampled_from([0, 1, -100]))
def test_a_total_row_is_layout_only_if_it_adds_up(cents, error):
    total = amount(sum(cents) + error)
    bank = delimited([BANK.split(","), *([day(0), "Rent", amount(c)] for c in cents), ["", "Total", total]])
    header = ["Invoice No", "Date", "Supplier", "Total"]
    bills = delimited(
        [header, *([n, day(0), "Orsolt", amount(c)] for n, c in enumerate(cents)), ["Total", "", "", total]]
    )
    for text in (bank, bills):
        assert "differs from the sum" in outcome(text) if error else outcome(text) == cents


def bank(header, first, second, amounts=("-1.00", "-2.00")):
    return f"{BANK},{header}\n2025-03-14,Aa,{amounts[0]},{first}\n2025-03-15,Bb,{amounts[1]},{second}\n"


def ledger(header, first, second):
    rows = "1,2025-03-14,A,1.00,,{0}\n1,2025-03-14,B,,1.00,{0}\n2,2025-03-14,A,5,,{1}\n2,2025-03-14,B,,5,{1}\n"
    return f"{LEDGER},{header}\n" + rows.format(first, second)


@pytest.mark.parametrize(
    ("text", "cents"),
    [
        (bank("Af/Bij", "Af", "Bij", ("1.00", "2.00")), [-100, 200]),
        (bank("Tipas", "D", "C", ("1.00", "2.00")), [-100, 200]),
        (bank("Type", "Withdrawal", "Deposit", ("1.00", "2.00")), [-100, 200]),
        (bank("Pending", "false", "true"), [-100]),
        (bank("State", "Completed", "Pending").replace("2025-03-15", ""), [-100]),
        (bank("Balance", "1.00 Cr", "1.00 Dr"), [-100, -200]),
        (ledger("State", "posted", "draft"), [100, -100]),
        (ledger("Is Cancelled", 0, 1), [100, -100]),
    ],
)
def test_a_column_that_leaves_no_doubt_is_read(text, cents):
    assert outcome(text) == cents


@pytest.mark.parametrize(
    ("text", "flag", "answers", "cents"),
    [
        (bank("Bank Charges", "0.10", ""), "--ignore-column 4", {"ignored": ("bank charges",)}, [-100, -200]),
        (bank("Richtung", "raus", "raus"), "--ignore-column 4", {"ignored": ("4",)}, [-100, -200]),
        (bank("Notes", "Food", "Pending"), "--not-booked", {"not_booked": ("pending",)}, [-100]),
        (bank("Type", "Card", "Hold"), "--booked", {"booked": ("Hold",)}, [-100, -200]),
        (bank("Stato", "Si", "Attesa"), "--booked", {"booked": ("Si",), "not_booked": ("Attesa",)}, [-100]),
        (bank("IBAN", formats.IBAN, formats.IBAN[:-1]), "--ignore-column 4", {"ignored": ("IBAN",)}, [-100, -200]),
        (bank("x", "", "", ("1.00", "2.00")), "--positive", {"positive": "out"}, [-100, -200]),
        (bank("x", "", "", ("1.00", "-2.00")).replace("Bb", "AUTOPAY"), "--positive", {"positive": "out"}, [-100, 200]),
        (bank("x", "", "").replace("Aa", "Opening balance"), "--worded-balance", {"worded": "balance"}, [-200]),
        (ledger("Order Status", "Open", "Cancelled"), "--booked", {"booked": ("Cancelled",)}, [100, -100, 500, -500]),
        (ledger("Approved", "Y", "N"), "--not-booked", {"booked": ("Y",), "not_booked": ("N",)}, [100, -100]),
    ],
)
def test_a_question_names_its_flag_and_the_answer_reads_the_file(text, flag, answers, cents):
    assert flag in outcome(text)
    assert outcome(text, **answers) == cents


@pytest.mark.parametrize(
    "text",
    [
        bank("Ccy", "EUR", "JPY"),
        bank("Unit", "eur", "jpy"),
        ledger("Local Currency", "EUR", "JPY"),
        "2025-03-13,Rent,-8.00,\n" + bank("x", "", ""),
    ],
)
def test_what_no_answer_could_add_up_is_refused(text):
    assert isinstance(outcome(text), str)


def test_the_party_of_a_row_that_is_left_out_is_still_a_name():
    export = read("Date,Payee,Amount,Status\n2025-03-14,Orsolt,-1.00,Posted\n2025-03-15,Quillon,-2.00,Pending\n")
    assert ("Quillon", "party") in export.identities.rows()
    assert row_counts(export).left_out == {"title or header": [1], "not booked": [3]}


def test_a_journal_whose_account_column_is_not_known_is_not_taken_for_a_banks_table():
    rows = [[day, memo, account, *formats.sides(cents)] for _, day, memo, account, cents in formats.lines(VOUCHERS)]
    text = delimited([["Date", "Description", "Booked to", "Debit", "Credit"], *rows])
    assert "seems to be a journal" in read(text).refusals[0].cause
    named = read(text, options=ReadOptions(columns={"ledger": {"account": "Booked to"}}))
    assert (named.problems, named.totals["vouchers"]) == ([], 2)
    assert read(text, options=ReadOptions(columns={"statement": {}})).problems == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Rent,", "", "a cell or a separator"),
        ("Sale,", "Sale ", "a cell or a separator"),
        ("Balance\n", "Balance ", "the header holds an amount"),
    ],
)
def test_a_banks_row_that_has_slipped_is_not_taken(old, new, cause):
    assert cause in read(formats.bank_table(ENTRIES).replace(old, new)).refusals[0].cause
