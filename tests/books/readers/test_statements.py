import datetime
import re

import pytest

from books.problems import BadInput
from tests.books.formats import DAY, ENTRIES, IBAN, bai2, camt, camt_amount, mt940, ofx, tags
from tests.ledgers import read

RENT = [(DAY, "Rent", -123450)]


def lines(text, *columns):
    export = read(text.encode())
    assert export.problems == []
    return export.statement_lines.select(columns).rows()


def balances(text):
    return read(text.encode()).statements.select("opening_cents", "closing_cents").rows()


def parties(debtor, creditor):
    return tags(RltdPties=tags(Dbtr=tags(Pty=tags(Nm=debtor)), Cdtr=tags(Nm=creditor)))


@pytest.mark.parametrize("version", range(2, 9))
def test_a_camt_reversal_goes_the_way_that_its_indicator_says(version):
    more = tags(RvslInd="true", NtryDtls=tags(TxDtls=parties("Zephrine Works", "Orsolt")))
    assert lines(camt([(DAY, "Returned", 5000)], more=more, version=version), "amount_cents", "party") == [
        (5000, "Orsolt")
    ]


def test_a_batched_camt_entry_counts_once_and_names_all_its_parties():
    details = "".join(
        tags(TxDtls=camt_amount(-123450) + parties("Zephrine Works", name)) for name in ("Orsolt", "Quillon")
    )
    text = camt(RENT, more=tags(NtryDtls=details))
    assert lines(text, "amount_cents", "party") == [(-123450, None)]
    named = {("Orsolt", "party"), ("Quillon", "party"), ("Zephrine Works", "own"), (IBAN, "detail")}
    assert named <= set(read(text).identities.rows())


def test_a_pending_camt_entry_is_left_out_with_a_note():
    export = read(
        camt([*RENT, (DAY, "Soon", 0)]).replace("0.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK", "9.00</Amt><Sts>PDNG")
    )
    assert (export.statement_lines.height, export.problems, "not booked" in export.notes[0]) == (1, [], True)


def test_a_statement_that_does_not_tie_is_reported_and_can_still_be_added():
    export = read(mt940(RENT).replace("D1234,50", "D1234,00"))
    assert (["is 50 cents" in problem.cause for problem in export.problems], export.refusals) == ([True], [])


def test_mt940_rc_takes_a_credit_back_and_rd_a_debit():
    text = mt940([(DAY, "a", -700), (DAY, "b", 300)]).replace("D7,00N", "RCR7,N").replace("C3,00N", "RD3,00N")
    assert lines(text, "amount_cents") == [(-700,), (300,)]


@pytest.mark.parametrize(("written", "day"), [("2312310102", "2024-01-02"), ("2402300301", "2024-03-01")])
def test_an_mt940_booking_date_may_lie_across_new_year_or_be_valued_on_30_february(written, day):
    assert lines(mt940(RENT).replace(":61:240131", f":61:{written}"), "date") == [(datetime.date.fromisoformat(day),)]


@pytest.mark.parametrize(
    ("old", "new"),
    [("NONREF", "NONREF          Orsolt Estates"), (":86:Rent", ":86:Rent\nREK: 1/NAAM: Orsolt Estates")],
)
def test_mt940_parties_outside_subfields(old, new):
    assert lines(mt940(RENT).replace(old, new), "party", "reference") == [("Orsolt Estates", None)]


def test_mt940_text_that_wraps_into_a_tag_and_a_banks_own_notes():
    text = mt940([(DAY, "166?20Rent at 16\n:26:37?32Orsolt", -100)]).replace(":60F", ":NS:22Ysolde\n25240131\n:60F")
    assert lines(text, "party", "description") == [("Orsolt", "Rent at 16:26:37")]
    assert set(read(text).identities["value"]) == {IBAN, "Ysolde"}


@pytest.mark.parametrize(
    "field",
    [
        "166?20EREF+A-1001?21SVWZ+Rent for Ja?22nuary?32Orsolt Es\ntat?33es",
        "020~20EREF+A-1001~21SVWZ+Rent for January~32Orsolt Estates",
        "/EREF/A-1001/BENM//NAME/Orsolt Es\ntates/REMI/Rent for January/ISDT/2024-01-31",
    ],
)
def test_mt940_subfields_give_party_reference_and_text(field):
    read_as = lines(mt940([(DAY, field, -100)]), "party", "reference", "description")
    assert read_as == [("Orsolt Estates", "A-1001", "Rent for January")]


def test_a_bai2_continuation_may_fall_in_mid_field_and_a_slash_in_the_text():
    text = bai2([(DAY, "Rent 01/02, unit 16/2 A/C 7", -123450)])
    text = text.replace(",123450,V", ",123\n88,450,V").replace("unit", "un\n88,it")
    text = re.sub(r"(?m)^((49|98|99),.*,)([0-9])/", lambda trailer: f"{trailer[1]}{int(trailer[3]) + 2}/", text)
    assert lines(text, "amount_cents", "description") == [(-123450, "Rent 01/02, unit 16/2 A/C 7")]


def test_a_bai2_line_of_balances_may_end_in_a_comma_too_many():
    text = bai2(RENT).replace(",,,015,", ",,,/\n88,015,")
    text = re.sub(r"(?m)^((49|98|99),.*,)([0-9])/", lambda trailer: f"{trailer[1]}{int(trailer[3]) + 1}/", text)
    assert (read(text).problems, balances(text)) == ([], [(500000, 376550)])


def test_a_wrong_bai2_control_total_is_the_statements_cause():
    assert "control total" in read(bai2(RENT).replace("49,", "49,1")).statements["cause"][0]


def test_two_ofx_entries_that_share_an_id_both_count():
    assert ofx(ENTRIES).count("<FITID>1\n") == 2
    assert lines(ofx(ENTRIES), "amount_cents") == [(-123450,), (12500,)]


def test_ofx_debits_without_a_sign_are_reported():
    text = ofx([(DAY, "Rent", 500)]).replace("<FITID>", "<TRNTYPE>DEBIT<FITID>")
    assert "DEBIT is positive" in read(text).refusals[0].cause
    assert lines(text.replace(">5.00", ">-5.00"), "amount_cents") == [(-500,)]


def test_an_ofx_statement_without_a_currency_takes_that_of_its_entries():
    text = (
        ofx(RENT).replace(">EUR", ">").replace("</STMTTRN>", "<CURRENCY><CURRATE>1.00<CURSYM>AUD</CURRENCY></STMTTRN>")
    )
    assert (read(text).problems, read(text).statements["currency"].to_list()) == ([], ["AUD"])


@pytest.mark.parametrize(("as_of", "closing"), [("20240131", 990), ("20240320", None)])
def test_an_ofx_balance_closes_the_statement_only_on_its_last_day(as_of, closing):
    text = ofx(RENT).replace("<BANKTRANLIST>", "<BANKTRANLIST><DTEND>20240131")
    assert balances(text.replace("</STMTRS>", f"<LEDGERBAL><BALAMT>9.90<DTASOF>{as_of}</LEDGERBAL></STMTRS>")) == [
        (None, closing)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Description,Amount,Balance\n2024-02-15,Sale,125.00,125.50\n2024-01-31,Rent,-9.50,0.50\n",
        "Date,Details,Money out,Money in,Balance\n31/01/2024,Opening balance,,,10.00\n31/01/2024,Rent,9.50,,\n"
        "15/02/2024,Sale,,125,125.5\n",
        "Date,Details,Debit,Credit,Balance\n31 Jan 2024,Rent,-9.50,,0.50\n"
        "15 Feb 2024,Sale,,125.00,125.50\nTotal,,-9.50,125.00,\n",
        "Date,Description,Debit,Credit,Balance\n2024-01-31,Rent,9.50,,0.50\n2024-02-15,Sale,,-125.00,125.50\n",
        "Dato;Tekst;Beløp;Saldo\n31.01.2024;Rent;-9,50;0,50\n15.02.2024;Sale;kr 125,-;125,50\n",
        "Date,Description,Amount,Balance\n2024-01-31,Rent,9.50 DR,0.50\n2024-02-15,Sale,125.00 CR,125.50\n",
        "Datum;Rekening;Af Bij;Bedrag (EUR);Mededelingen;Saldo\n"
        "20240131;1;Af;9,50;Rent;0,50\n20240215;1;Bij;125,00;Sale;125,50\n",
        "Konto:;DE02120300000000202051\n\nBuchungstag;Verwendungszweck;Betrag;Saldo\n"
        "31.01.24;Rent;-9,50;0,50\n15.02.24;Sale;125;125,50\n",
    ],
)
def test_bank_tables(text):
    assert lines(text, "date", "description", "amount_cents") == [(DAY, "Rent", -950), ENTRIES[1]]
    assert balances(text) == [(1000, 12550)]


def test_a_reversal_among_the_credits_where_the_debits_are_all_negative():
    text = "Date,Details,Debit,Credit\n2024-01-29,a,-9.50,\n2024-01-30,b,,5.00\n2024-01-31,c,,-5.00\n"
    assert lines(text, "amount_cents") == [(-950,), (500,), (-500,)]


def test_a_table_of_mostly_money_in_is_asked_about():
    text = "Date,Merchant name,Amount\n2024-01-31,Orsolt,5.00\n2024-01-31,Quillon,5.00\n2024-01-31,Payment,-9.00\n"
    assert "a card's charges" in read(text).refusals[0].cause
    assert read(text.replace("5.00", "-5.00")).problems == []


def test_a_row_missing_from_a_bank_table_shows_in_its_running_balance():
    (problem,) = read("Date,Description,Amount,Balance\n2024-01-30,a,1.00,1.00\n2024-01-31,c,1.00,7.00\n").problems
    assert "does not tie" in problem.cause


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<Document", '<!DOCTYPE Document [<!ENTITY a "b">]><Document', "loads no entities"),
        ("Rent", "<a>" * 101 + "</a>" * 101, "nested more than 100"),
        ("Rent", "x" * 100_001, "over the limit of 100,000"),
    ],
)
def test_xml_past_a_limit_is_refused(old, new, cause):
    with pytest.raises(BadInput, match=cause):
        read(camt(RENT).replace(old, new))
