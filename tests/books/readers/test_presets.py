"""Tables other than the plain one."""

import io
import zipfile

import pytest

from books import export as exports
from books.export import ReadOptions
from books.problems import BadInput
from books.readers.tabular import workbook as workbooks
from tests.books.formats import DAY, VOUCHERS, quickbooks, workbook
from tests.ledgers import HEADER, read

COLUMNS = HEADER.strip().split(",")


def rows(export, *columns, table="postings"):
    assert export.problems == []
    return getattr(export, table).select(columns).rows()


def test_amounts_that_were_not_recognised_do_not_balance_at_zero():
    (problem,) = read(HEADER.replace("\n", ",value\n") + "1,2024-01-31,Rent,,,,,5\n1,2024-01-31,Bank,,,,,-5\n").refusals
    assert "every amount is zero" in problem.cause


def test_spreadsheet_numbers_as_floats_and_formulas():
    sheet = [COLUMNS, [7, DAY, 6300, "NA", "", 0.1 + 0.2], [7, DAY, "0100", None, "", None, "=0.30"]]
    export = read(workbook([*sheet, ["Total", *[None] * 4, "=SUM(F2:F3)"]]))
    assert rows(export, "source_id", "account", "party", "amount_cents") == [
        ("7", "6300", "NA", 30),
        ("7", "0100", None, -30),
    ]
    assert ("Ysolde Brandvik", "detail") in export.identities.rows()
    assert "no saved value" in read(workbook([*sheet, [8, DAY, "Rent", "", "", "=F2*2"]])).problems[0].cause
    assert "part of a cent" in read(workbook([*sheet, [8, DAY, "Rent", "", "", 1.234]])).problems[0].cause


def test_the_sheets_of_a_workbook_are_joined_unless_one_is_a_copy():
    january, february = (
        [COLUMNS, [1, day, "Rent", "", "", 5], [1, day, "Bank", "", "", -5]] for day in (DAY, VOUCHERS[1][0])
    )
    export = read(workbook([["Read me"]], january, february))
    assert (export.totals["vouchers"], export.notes) == (2, ["These sheets are no known table: 1."])
    with pytest.raises(BadInput, match="sheets 1 and 2 hold mostly the same"):
        read(workbook(january, january))


def test_files_past_a_limit_are_refused(monkeypatch):
    with pytest.raises(BadInput, match="over the limit of 100,000"):
        read(HEADER + f"1,2024-01-31,Rent,,{'x' * 100_001},5,\n")
    with pytest.raises(BadInput, match="more than 500 columns"):
        read(HEADER.strip() + ",x" * 494)
    assert read(HEADER.strip() + ",x" * 493 + "\n1,2024-01-31,Rent,,,5,\n1,2024-01-31,Bank,,,,5\n").problems == []
    with zipfile.ZipFile(data := io.BytesIO(workbook([COLUMNS])), "a") as archive:
        archive.writestr("xl/more.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>')
    with pytest.raises(BadInput, match="loads no entities"):
        read(data.getvalue())
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(BadInput, match="unpacked, the file is over the limit"):
        read(workbook([COLUMNS]))
    monkeypatch.setattr(exports, "MAX_FILE_BYTES", 10)
    with pytest.raises(BadInput, match="split it by date"):
        read(HEADER)


@pytest.mark.parametrize("size", [1, 40, 70])
def test_a_table_is_read_in_blocks_that_may_end_inside_a_cell(monkeypatch, size):
    monkeypatch.setattr(exports, "BLOCK_BYTES", size)
    export = read(HEADER + '1,2024-01-31,Rent,,"one\n\n1,2,3\nfour",5,\n\n1,2024-01-31,Bank,,5" pipe,,5\n')
    assert rows(export, "memo", "line") == [("one 1,2,3 four", 2), ('5" pipe', 7)]


@pytest.mark.parametrize("header", ["When,Account,Debit,Credit", "When,Account,Type,Value", "When,Name,In,Away"])
def test_a_journal_with_unknown_headers_does_not_pass_for_a_list(header):
    with pytest.raises(BadInput, match="--column"):
        read(f"{header}\n" + "2024-01-31,Rent,5,\n2024-01-31,Bank,,5\n" * 2)


def test_a_column_map_reads_any_table():
    text = "Booked,Dr nominal,Cr nominal,Value,Who,Entered by\n2024-01-31,Rent,Bank,5.00,Orsolt,Ysolde\n"
    columns = {"date": "Booked", "account": "Dr nominal", "contra": "cr nominal", "amount": "Value", "party": "Who"}
    export = read(text, options=ReadOptions(columns={"ledger": columns}))
    assert rows(export, "account", "party", "amount_cents") == [("Rent", "Orsolt", 500), ("Bank", "Orsolt", -500)]
    assert export.identities.rows() == [("Ysolde", "party")]


def test_a_contra_account_that_has_a_row_of_its_own_is_booked_once():
    header = "Voucher,Date,Account,Contra account,Debit,Credit\n"
    one, other = "1.0,2024-01-31,6300.0,1920.0,5,\n", "1.0,2024-01-31,1920.0,6300.0,,5\n"
    for text in (header + one, header + one + other):
        assert rows(read(text), "account", "amount_cents") == [("6300", 500), ("1920", -500)]


def test_without_numbers_a_voucher_ends_where_it_balances():
    export = read("Date,Account,Memo,Debit,Credit\n" + "2024-01-31,Rent,x,5,\n2024-01-31,Bank,x,,5\n" * 2)
    assert (export.kind, export.totals["vouchers"]) == ("ledger", 2)


def test_the_classic_quickbooks_journal_states_a_voucher_on_its_first_row():
    voucher = ",01/31/2024,Bill,7,Orsolt,,Rent,5.00,\n,,,,,,Accounts Payable,,5.00\n,,,,,,,$5.00,$5.00\n,,,,,,,,\n"
    head = (
        "Zephrine Works\nJournal\nJanuary 2024\n,Date,Transaction Type,Num,Name,Memo/Description,Account,Debit,Credit\n"
    )
    export = read(head + voucher * 2 + "TOTAL,,,,,,,$10.00,$10.00\n")
    assert rows(export, "voucher", "party", "reference") == [(5, "Orsolt", "7")] * 2 + [(9, "Orsolt", "7")] * 2
    assert (export.covers, export.identities.rows()) == ((DAY.replace(day=1), DAY), [("Zephrine Works", "own")])


def test_the_quickbooks_desktop_journal():
    voucher = "{},Check,01/31/2024,7,Orsolt,,1000 · Bank,,5.00\n,,,,Orsolt,,6300 · Rent,5.00,\n,,,,,,,5.00,5.00\n"
    head = "Zephrine Works\nJournal\nTrans #,Type,Date,Num,Name,Memo,Account,Debit,Credit\n"
    export = read(head + voucher.format(1) + voucher.format(2) + "TOTAL,,,,,,,10.00,10.00\n")
    assert rows(export, "source_id", "reference", "amount_cents") == [(n, "7", c) for n in "12" for c in (-500, 500)]
    assert export.identities.rows() == [("Zephrine Works", "own")]


def test_the_classic_xero_journal_report_has_a_heading_for_each_journal():
    journal = "ID {} Orsolt (Manual Journal: Posted by Ysolde on 1 Feb 2024),,31 Jan 2024\nAccount,Debit,Credit\n"
    journal += "Rent (469),5.00,\nBank (090),,5.00\n,5.00,5.00\n\n"
    export = read("Journal Report\nZephrine Works\n\n" + journal.format(7) + journal.format(8))
    assert rows(export, "source_id", "date", "account", "memo", "amount_cents") == [
        (number, DAY, account, "Orsolt", cents) for number in "78" for account, cents in (("469", 500), ("090", -500))
    ]
    assert export.identities.rows() == [("Zephrine Works", "own"), ("Ysolde", "party")]


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("Transaction ID,Date,Account,Description,Debit,Credit\n1,2024-01-31,12345678,Rent,5.00,\n", "bank-table"),
        ("Date,Source,Description,Debit Amount,Credit Amount,Running Balance\n2024-01-31,a,b,5,,5\n", "bank-table"),
        ("Vendor,Email,Full name,Account #\nOrsolt,y@example.org,Ysolde Brandvik,77\n", "party-list"),
        ("Konto;Kontenbeschriftung\n1200;Bank\n", "chart-of-accounts"),
    ],
)
def test_tables_that_look_alike(text, format):
    assert read(text).format == format


def test_a_quickbooks_journal_that_lost_a_voucher_differs_from_its_total():
    assert "total row differs" in read(quickbooks(VOUCHERS) + ",TOTAL,,,,,,$9000.00,$9000.00\n").problems[0].cause


@pytest.mark.parametrize(("currency", "written", "cents"), [("JPY", '"1,234"', 1234), ("KWD", "1.234", 1234)])
def test_currencies_with_no_or_three_decimals(currency, written, cents):
    text = (
        HEADER.replace("\n", ",currency\n")
        + f"1,2024-01-31,Rent,,,{written},,{currency}\n1,2024-01-31,Bank,,,,{written},\n"
    )
    assert rows(read(text), "amount_cents") == [(cents,), (-cents,)]


@pytest.mark.parametrize(
    "header", ["Account holder", "Kontoinhaber", "Nom du tiers", "Benutzer", "Supplier account name"]
)
def test_an_unread_column_of_names_gives_identities(header):
    text = HEADER.replace("\n", f",Tax rate name,{header}\n") + "1,2024-01-31,Rent,,,5,,Low,Ysolde\n,,Bank,,,,5,,\n"
    assert read(text).identities.rows() == [("Ysolde", "party")]
