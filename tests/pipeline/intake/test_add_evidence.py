"""Adding statements, lists, opening balances and imperfect files."""

import datetime
import tomllib

import pytest

from books.intake.combining import combine
from pipeline.registers import operators
from pipeline.workspace.home import Workspace
from tests.books.formats import DAY, IBAN, VOUCHERS, camt, mt940, sie
from tests.ledgers import HEADER, SHOP

NAME = "Zephrine Works"
FEBRUARY = [(datetime.date(2024, 2, 6), "Rent", -85000), (datetime.date(2024, 2, 21), "Receipt", 123000)]
RENT = HEADER + "1,2024-01-31,Rent,Orsolt,,5,\n1,2024-01-31,Bank,Orsolt,,,5\n"


def add(tieout, *texts, flags=(), expect=0):
    files = [tieout.file(text, f"file{number}") for number, text in enumerate(texts)]
    return tieout("add", NAME, *files, "--consent", "x", "--json", *flags, expect=expect).json


def books(tieout):
    (operator,) = operators.stored_operators(Workspace(tieout.home))
    return combine(operator.layers(), operator.settings.chart(), operator.settings.currency).books


def settings(tieout):
    return tomllib.loads(tieout.settings.read_text())


def in_dollars(text):
    return text.replace("EUR", "USD")


def test_a_statement_is_tied_by_its_amounts_and_a_later_one_replaces_its_days(tieout):
    add(tieout, SHOP, in_dollars(camt(FEBRUARY)))
    assert settings(tieout)["accounts"]["Assets:Bank"]["statements"] == [IBAN]
    add(tieout, in_dollars(mt940([(FEBRUARY[1][0], "Again", 123000)], opening=415000)))
    assert books(tieout).statement_lines["description"].to_list() == ["Rent", "Again"]
    assert books(tieout).statements.select("opening_cents", "closing_cents").rows() == [
        (500000, 415000),
        (415000, 538000),
    ]
    assert {NAME, IBAN} <= set(books(tieout).identities["value"])


def test_a_statement_that_matches_no_account_waits_for_the_user(tieout):
    assert "match no ledger account" in str(add(tieout, SHOP, in_dollars(camt([(DAY, "Other", 7)])))["notes"])
    assert books(tieout).statement_lines.is_empty()
    tieout.edit('role = "cash"}', f'role = "cash", statements = ["{IBAN}"]}}')
    assert books(tieout).statement_lines.height == 1


def test_statements_that_cannot_be_used(tieout):
    assert (
        "same entries" in add(tieout, SHOP, in_dollars(camt(FEBRUARY)), in_dollars(mt940(FEBRUARY)), expect=2)["error"]
    )
    assert "needs a file with vouchers" in add(tieout, camt(FEBRUARY), expect=2)["error"]
    assert "not in USD" in str(add(tieout, SHOP, camt(FEBRUARY))["notes"])
    added = add(tieout, in_dollars(mt940(FEBRUARY)).replace("D850,00", "D851,00"))
    assert ("does not tie" in added["unusable_months"]["2024-02"], added["closed_months"]) == (True, ["2024-01"])


def test_a_rare_unbalanced_voucher_costs_its_month_and_loses_nothing(tieout):
    added = add(tieout, sie([(DAY, "Cut", [("5010", 700)]), *VOUCHERS[1:] * 20]))
    assert added["unusable_months"] == {"2024-01": "a voucher does not balance"}
    assert books(tieout).postings.head(2).select("account", "amount_cents").rows() == [
        ("5010", 700),
        ("Suspense (unbalanced vouchers)", -700),
    ]


@pytest.mark.parametrize(("opening", "unusable"), [("3765.50", []), ("3765.51", ["2025-01"])])
def test_a_yearly_file_that_restates_its_opening(tieout, opening, unusable):
    head = "#RAR 0 {0}0101 {0}1231\n#IB 0 1920 {1}\n#IB 0 2081 -{1}\n"
    add(tieout, sie(VOUCHERS[:1], head.format(2024, "5000")))
    added = add(tieout, sie([(DAY.replace(year=2025), *VOUCHERS[0][1:])], head.format(2025, opening)))
    assert (added["balances_cents"]["asset"], list(added["unusable_months"])) == (500000 - 2 * 123450, unusable)
    assert (added["currency"], added["language"]) == ("SEK", "sv")


@pytest.mark.parametrize(("day", "bank"), [("December 31, 2023", 100), ("31 January 2024", 95)])
def test_a_trial_balance_supplies_the_openings(tieout, day, bank):
    assert "no opening balances" in str(add(tieout, RENT)["notes"])
    add(
        tieout,
        f'Trial Balance\n"As of {day}"\n,Debit,Credit\nBank,{bank},\nOwners Equity,,{bank}\nTOTAL,{bank},{bank}\n',
    )
    opening = books(tieout).postings.filter(voucher_kind="opening", account="Bank")
    assert opening.select("date", "amount_cents").rows() == [(datetime.date(2024, 1, 1), 10000)]


def test_lists_that_come_later_name_parties_and_type_accounts_but_leave_the_users_edits(tieout):
    add(tieout, RENT.replace("Orsolt", "70001"))
    tieout.edit('Bank = {type = "asset", role = "cash"}', 'Bank = {type = "liability"}')
    add(tieout, "Account,Type\nRent,Income\nBank,Bank\n", "Supplier ID,Supplier,Email\n70001,Orsolt,y@example.org\n")
    assert settings(tieout)["accounts"] == {"Rent": {"type": "income"}, "Bank": {"type": "liability"}}
    assert set(books(tieout).postings["party"]) == {"Orsolt"}
    assert set(books(tieout).identities["value"]) == {"Orsolt", "y@example.org"}


def test_a_later_invoice_list_replaces_its_own_side(tieout):
    invoices = "{},Invoice No,Date,Total\nOrsolt,A-1,2024-01-31,{}\n"
    add(tieout, RENT, invoices.format("Supplier", 5), invoices.format("Customer", 6))
    add(tieout, invoices.format("Supplier", 7))
    assert sorted(books(tieout).invoices.select("side", "amount_cents").rows()) == [
        ("payables", 700),
        ("receivables", 600),
    ]


def test_a_column_map_and_a_date_order_are_remembered(tieout):
    text = RENT.replace("date", "when").replace("2024-01-31", "01/02/2024")
    assert "--column FIELD=HEADER" in add(tieout, text, expect=2)["error"]
    assert "the fields of a ledger table are" in add(tieout, text, flags=["--column", "day=when"], expect=2)["error"]
    add(tieout, text, flags=["--column", "date=When", "--date-order", "dmy"])
    add(tieout, text.replace("01/02", "01/03"))
    assert settings(tieout)["columns"] == {"ledger": {"date": "When"}}
    assert [day.month for day in books(tieout).postings["date"]] == [2, 2, 3, 3]


def test_consent_scope_and_expiry_are_recorded(tieout):
    add(tieout, RENT, flags=["--consent-scope", "eval", "--consent-expires", "2030-12-31"])
    recorded = [settings(tieout)[name] for name in ("consent_scope", "consent_expires", "split")]
    assert recorded == [["eval"], datetime.date(2030, 12, 31), "eval"]
    assert "it does not end.\nconsent_expires = 2030-12-31\n" in tieout.settings.read_text()


def test_a_ledger_in_another_currency_is_refused(tieout):
    add(tieout, SHOP)
    assert "this file is in SEK" in add(tieout, sie(VOUCHERS), expect=2)["error"]


def test_an_export_is_parsed_once_and_again_if_the_parse_is_damaged(tieout, monkeypatch):
    add(tieout, SHOP)
    reads, read_export = [], operators.read_export
    monkeypatch.setattr(operators, "read_export", lambda *args: reads.append(args) or read_export(*args))
    first = books(tieout).postings
    assert reads == []
    next(tieout.home.glob("work/*/parsed/*/postings.parquet")).write_text("damaged")
    assert (books(tieout).postings.equals(first), books(tieout).postings.equals(first), len(reads)) == (True, True, 1)
