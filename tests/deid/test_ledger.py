import datetime
from dataclasses import replace

import polars as pl
import pytest

from books.chart import Classification
from deid.differences import differences
from tests.deid.rewriting import DAY, books_of, cleaned, party, reference, shape
from tests.ledgers import OPERATOR, SHOP, intake_of, read

CLAIM = """
2024-03-05 Quillon Paper | Zephrine Works owes Ysolde Brandvik for Clean Kitchen, bank fee on ysolde-taxi.pdf
    ; Receipt: ysolde-taxi.pdf
    Expenses:Travel  $9.00
    Liabilities:Reimbursement:Ysolde Brandvik
"""
BANK_LINE = {"account": "Sundries", "date": DAY, "amount_cents": 100}


def test_a_name_has_one_token_in_accounts_and_memos_and_so_has_a_receipt():
    line = cleaned(intake_of(CLAIM).books, identities=["Clean Kitchen"]).postings.row(1, named=True)
    person, firm = party("Ysolde Brandvik"), party("Clean Kitchen")
    assert line["account"] == f"Liabilities:Reimbursement:{person}"
    assert line["memo"] == f"{OPERATOR} owes {person} for {firm}, bank fee on {line['reference']}"
    assert line["reference"].startswith("REF_")


def test_a_party_and_a_reference_have_one_token_in_the_ledger_the_statement_and_the_invoices():
    firm = "Jörvik Paper Supplies Ltd"
    spellings = ["JÖRVIK PAPER SUPPLIES LTD", "JOERVIK PAPER SUPPLIES", "JORVIK PAPER SUPP"]
    before = books_of(
        [{"party": firm, "reference": "INV-1023"}],
        statement_lines=[
            BANK_LINE | {"party": name, "reference": "inv1023", "description": f"{name} INV 1023"} for name in spellings
        ],
        invoices=[{"party": "Jorvik Paper Supplies", "reference": "INV/1023", "memo": "From Jörvik Paper"}],
    )
    after = cleaned(before)
    for table in (after.postings, after.statement_lines, after.invoices):
        assert set(table["party", "reference"].rows()) == {(party(firm), reference("INV-1023"))}
    assert set(after.statement_lines["description"]) == {f"{party(firm)} {reference('INV-1023')}"}
    assert (after.invoices["memo"][0], differences(before, after)) == (f"From {party(firm)}", [])


def test_two_parties_become_one_only_by_an_alias():
    books = books_of(
        [{"party": "Orsolt Ltd"}, {"party": "Orsolt"}, {"party": "ORS EST", "memo": "for ors est"}],
        invoices=[{"party": "Orsolt Ltd Holdings"}],
    )
    apart = cleaned(books)
    assert pl.concat([apart.postings["party"], apart.invoices["party"]]).n_unique() == 4
    merged = cleaned(books, aliases={"ors est": "Orsolt", "Orsolt": "Orsolt Ltd"}).postings
    assert (set(merged["party"]), merged["memo"][2]) == ({party("Orsolt Ltd")}, f"for {party('Orsolt Ltd')}")
    assert (
        cleaned(books, aliases={"Orsolt Ltd": "Orsolt", "Orsolt": "Orsolt Ltd"}).postings["party"][:2].n_unique() == 1
    )


def test_what_the_exports_list_outside_their_rows_goes_and_is_not_delivered():
    listed = {"Desk Lamp AB": "own", "Paper Tape": "party", "Door Window 4": "detail", "Admin": "detail"}
    books = books_of(
        [{"party": "DESK LAMP", "memo": "desk lamp, paper tape, door window 4, admin, ZephrineWorks"}],
        identities=[{"value": value, "kind": kind} for value, kind in listed.items()],
    )
    after = cleaned(books)
    assert after.postings["party"][0] == OPERATOR
    assert shape(after.postings["memo"][0]) == "OP, PARTY, TEXT REF, admin, OP"
    assert after.identities.is_empty()


def test_a_payee_that_is_a_description_keeps_its_words_and_a_name_does_not():
    expected = {
        "Rent for March": "Rent for March",
        "Payment to Oddleif Ltd": "Payment to TEXT",
        "Paid Quillon Paper for toner": "Paid PARTY for toner",
        "New office chairs": "New office chairs",
        "Bank Fee": "Bank Fee",
        **dict.fromkeys(["Quillon Paper", "Desk and Lamp", "desk lamp supplies", "Office Supplies", "Deposit Photos"]),
    }
    after = cleaned(books_of([{"party": payee} for payee in expected])).postings
    assert list(map(shape, after["memo"])) == list(expected.values())
    assert set(map(shape, after["party"])) == {"PARTY"}


def test_so_does_a_journals_description_also_when_it_is_a_banks_text():
    expected = {
        "Overseas Transaction Fee": "Overseas Transaction Fee",
        "Volunteer Reimbursement (Catering)": "Volunteer Reimbursement (Catering)",
        "Expenses Claim": "Expenses Claim",
        "Zundra domain registration": "TEXT domain registration",
        "DEBIT CARD PURCHASE 4242 BRINDLE PIZZA": "DEBIT CARD PURCHASE REF PARTY",
        "TAVISH ORLO MEMBERSHIP BGC": "TEXT MEMBERSHIP TEXT",
        **dict.fromkeys(["Brindle Pizza", "Zundra Payment Solutions"]),
    }
    after = cleaned(books_of([{"party": payee} for payee in expected])).postings
    assert list(map(shape, after["memo"])) == list(expected.values())
    assert after["party"].to_list() == list(map(party, expected))


def test_a_supplier_that_is_called_by_a_term_takes_its_token_and_a_catch_all_does_not():
    lines = [{"account": "Suppliers", "party": name, "memo": name} for name in ("LEDGER", "SUNDRY")]
    chart = [{"account": "Suppliers", "type": "liability", "role": "payables"}]
    after = cleaned(books_of([*lines, {"account": "Ledger fees", "memo": "Invoice LEDGER"}], chart)).postings
    assert after["memo"].to_list() == [party("LEDGER"), "SUNDRY", f"Invoice {party('LEDGER')}"]
    assert after["account"][2] == "Ledger fees"


def test_a_firm_is_known_by_its_short_name_unless_another_party_or_many_people_bear_it():
    firms = ["VRELLAN GESTION", "Martin SARL Conseil", "Orsolt Groupe", "Orsolt Conseil"]
    memos = ["SAS VRELLAN", "Martin", "Orsolt", None]
    books = books_of([{"party": firm, "memo": memo} for firm, memo in zip(firms, memos, strict=True)])
    after = cleaned(books, language="fr").postings["memo"]
    assert (after[0], shape(after[1]), shape(after[2])) == (party(firms[0]), "TEXT", "TEXT")


def test_a_supplier_that_only_the_bank_lists_has_one_token_and_a_fee_keeps_its_text():
    names = ["ZUNDRA AB (WEBBUTIK)", "VRELLMO SVERIGE AB", "AVGIFT ENL SPEC"]
    rows = "".join(f"2024-03-05;-1,00;{name};{name};SEK\n" for name in names)
    statement = read(f"Bokföringsdag;Belopp;Namn;Rubrik;Valuta\n{rows}", "bank.csv").statement_lines
    lines = [BANK_LINE | row for row in statement.select("party", "description").to_dicts()]
    books = books_of([{"memo": "Köp Zundra pennor"}, {"memo": "Vrellmo Faktura"}], statement_lines=lines)
    after, (zundra, vrellmo) = cleaned(books, language="sv"), map(party, names[:2])
    assert after.postings["memo"].to_list() == [f"Köp {zundra} pennor", f"{vrellmo} Faktura"]
    assert after.statement_lines["description"].to_list() == [zundra, vrellmo, "AVGIFT ENL SPEC"]
    assert after.statement_lines["party"].to_list()[:2] == [zundra, vrellmo]


def test_an_operators_words_and_restored_ones_stay_unless_they_name_somebody_or_were_reported():
    books = books_of([{"party": "Quillon Paper", "memo": "hackathon, kombucha, quillon, gizmo, desk"}])
    after = cleaned(books, words=["Hackathon", "quillon"], restored=["kombucha", "gizmo"], reported=["gizmo", "desk"])
    assert shape(after.postings["memo"][0]) == "hackathon, kombucha, TEXT, TEXT, TEXT"


def payroll():
    pay = {"memo": "maternity pay", "party": "Ysolde Brandvik", "voucher": "pay"}
    return books_of(
        [
            pay | {"account": "Wages"},
            pay | {"account": "Bank", "amount_cents": -100},
            {"account": "Wages", "party": "Tavish Oddleif"},
            {"account": "Travel", "party": "Tavish Oddleif", "memo": "taxi for Ysolde Brandvik"},
            {"account": "Travel", "party": "Quillon Paper"},
        ],
        [{"account": "Wages", "type": "expense", "role": "payroll"}],
        statement_lines=[
            {"account": "Bank", "date": DAY + datetime.timedelta(days), "amount_cents": -100, "description": text}
            for days, text in ((30, "bank fee"), (2, "maternity pay YSOLDE BRANDVIK"))
        ],
    )


def test_payroll_loses_its_memos_on_every_line_and_on_the_statement():
    after = cleaned(payroll())
    assert list(map(shape, after.postings["memo"])) == [None, None, None, "taxi for PARTY", None]
    assert after.statement_lines["description"].to_list() == ["bank fee", party("Ysolde Brandvik")]


def test_the_operator_decides_which_accounts_are_sensitive():
    marked = {name: Classification(type="expense", sensitive=name == "Travel") for name in ("Wages", "Travel")}
    assert cleaned(payroll(), accounts=marked).postings["memo"].to_list() == ["maternity pay"] * 2 + [None] * 3


def test_pooled_parties_share_one_token_wherever_they_stand():
    before = payroll()
    after = cleaned(before, pool_parties=True)
    (pool,) = set(after.postings["party"][:4])
    assert pool not in (party("Ysolde Brandvik"), party("Tavish Oddleif"))
    assert (after.postings["memo"][3], after.statement_lines["description"][1]) == (f"taxi for {pool}", pool)
    assert (after.postings["party"][4], differences(before, after)) == (party("Quillon Paper"), [])


def test_a_column_without_a_class_or_classed_drop_is_not_delivered():
    books = intake_of(SHOP).books
    after = cleaned(replace(books, postings=books.postings.with_columns(clerk=pl.lit("Ysolde"))))
    assert not {"clerk", "source_id", "file"} & set(after.postings.columns)


def test_earlier_months_stay_as_they_were_when_later_ones_arrive():
    later = "2024-04-01 Tavish Oddleif | Invoice 88\n  Expenses:Advice  $9.00\n  Assets:Bank\n"
    earlier, both = (cleaned(intake_of(text).books).postings for text in (SHOP, f"{SHOP}\n{later}"))
    assert earlier.equals(both.head(earlier.height))


@pytest.fixture(scope="module")
def shop():
    before = replace(intake_of(SHOP).books, invoices=books_of(invoices=[{"party": "Quillon Paper"}]).invoices)
    return before, cleaned(before)


@pytest.mark.parametrize(
    ("table", "change", "found"),
    [
        ("postings", pl.col("amount_cents") + 1, "the column amount_cents of postings changed"),
        ("postings", pl.col("date").reverse(), "the column date of postings changed"),
        ("postings", pl.col("party").reverse(), "rows no longer share the same identity"),
        ("postings", pl.col("account").replace("Expenses:Rent", "Expenses:Supplies"), "two accounts became one"),
        ("accounts", pl.col("type").replace("income", "expense"), "an account's type or role changed"),
        ("invoices", pl.col("party") + "x", "rows no longer share the same identity"),
    ],
)
def test_the_check_notices_a_change_to_what_happened(shop, table, change, found):
    before, after = shop
    assert differences(before, after) == []
    assert differences(before, replace(after, **{table: getattr(after, table).with_columns(change)})) == [found]
