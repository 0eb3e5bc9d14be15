"""People and firms whose names are vocabulary words. The firms are invented, but for the vocabularies' own brands."""

from typing import get_args

import pytest

from books.tables import Language
from books.vocabulary import vocabulary
from tests.deid.rewriting import books_of, cleaned, party, shape

MEMOS = {
    "after an initial": {
        ("en", "Gift for K. Rent"): "Gift for TEXT",
        ("en", "gift for k. rent"): "gift for TEXT",
        ("en", "REFUND K RENT FOR PARKING"): "REFUND TEXT FOR PARKING",
        ("en", "Mileage for A. Postage, and for I Freight"): "Mileage for TEXT, and for TEXT",
        ("en", "Paid A.R. Rent-Fuel"): "Paid TEXT",
        ("en", "Rent, K."): "TEXT, TEXT.",
        ("fr", "Repas avec M. Salaire"): "Repas avec TEXT",
        ("fr", "M Salaire"): "TEXT",
        ("fr", "Honoraires Me de Caisse"): "Honoraires TEXT",
        ("nl", "Betaling K. van Huur"): "Betaling TEXT",
        ("de", "Zahlung an K. Miete"): "Zahlung an TEXT",
    },
    "beside a forename": {
        ("en", "Tavish Rent"): "TEXT",
        ("en", "TAVISH RENT"): "TEXT",
        ("en", "gift for tavish rent"): "gift for TEXT",
        ("en", "Gift for Tavish Mortgage"): "Gift for TEXT",
        ("en", "Tavish Fees, Tavish rent"): "TEXT Fees, TEXT rent",
        ("fr", "Repas avec SALAIRE Ysolde"): "Repas avec TEXT",
        ("nl", "Bea Huur"): "TEXT",
        ("no", "Refusjon til Oddleif Lønn"): "Refusjon til TEXT",
    },
    "after a bank's prefix": {
        ("en", "POS DEBIT WATER SERVICE"): "POS DEBIT TEXT",
        ("en", "pos debit water service"): "pos debit TEXT",
        ("en", "PURCHASE LAPTOP REPAIR"): "PURCHASE TEXT",
        ("en", "DEBIT PURCHASE ON 03/05 FUEL AND FOOD"): "DEBIT PURCHASE ON REF TEXT",
        ("fr", "PRLV SEPA ENTRETIEN BUREAU"): "PRLV SEPA TEXT",
        ("de", "SEPA-Lastschrift Büro Reinigung"): "SEPA-Lastschrift TEXT",
        ("sv", "KORTKÖP 240312 BIL VERKTYG"): "KORTKÖP REF TEXT",
        ("nl", "INCASSO KANTOOR MACHINES"): "INCASSO TEXT",
        ("no", "VAREKJØP KONTOR UTSTYR"): "VAREKJØP TEXT",
    },
    "a surname that people do bear": {
        ("en", "Driver, Tavish"): "TEXT, TEXT",
        ("en", "mileage, lease, tavish"): "mileage, TEXT, TEXT",
        ("en", "Cash's expenses"): "TEXT's expenses",
        ("en", "deposit (Sample)"): "deposit (TEXT)",
        ("en", "Fees, Tavish"): "Fees, TEXT",
        ("de", "Zoll, Tavish"): "TEXT, TEXT",
        ("de", "Miete, Tavish"): "Miete, TEXT",
        ("de", "Hr. Steuer Auslagen"): "TEXT",
        ("fr", "Tavish de la Banque"): "TEXT",
        ("nl", "Tavish de Huur"): "TEXT",
    },
    "terms in a payee's place": {
        ("en", "payment to water service"): "payment to TEXT",
        ("en", "Paid Coffee Exchange"): "Paid TEXT",
        ("en", "lunch @ Coffee Exchange"): "lunch TEXT",
        ("en", "Check 1043 Water Service"): "Check REF TEXT",
        ("en", "WIRE OUT TRADE SUPPLY"): "WIRE TEXT",
        ("en", "Coffee Exchange #12"): "TEXT #REF",
        ("en", "COFFEE EXCHANGE WACO TX"): "TEXT",
        ("en", "COFFEE EXCHANGE ACH DEBIT"): "TEXT DEBIT",
        ("en", "MOTOR FINANCE"): "TEXT",
        ("en", "payment to water service invoice 12"): "payment to TEXT invoice REF",
        ("de", "Einkauf bei Getränke Lager"): "Einkauf bei TEXT",
        ("nl", "Betaling aan Kantoor Onderhoud"): "Betaling aan TEXT",
        ("no", "Betaling til Kontor Utstyr"): "Betaling til TEXT",
    },
    "announced": {
        ("en", "Customer: Water"): "Customer: TEXT",
        ("en", "Client - Capital Funding"): "Client - TEXT",
        ("en", 'fee "Lunch Exchange"'): 'fee "TEXT"',
        ("en", "dba office cleaning"): "TEXT",
        ("en", "Tavish t/a Office Cleaning"): "TEXT/a TEXT",
        ("fr", "SARL Transport Location"): "TEXT",
        ("fr", "SARL A VOTRE ENTRETIEN"): "TEXT",
        ("fr", "Facture Sas pour votre bureau"): "Facture TEXT",
        ("sv", "AB Kontorsmaterial"): "TEXT",
        ("no", "Til: Kontor Utstyr"): "Til: TEXT",
    },
    "places": {
        ("en", "rent 410 Water"): "rent REF TEXT",
        ("en", "hotel in Normal"): "hotel in TEXT",
        ("de", "Miete Am Lager 4"): "Miete TEXT REF",
        ("de", "Hotel in Essen"): "Hotel in TEXT",
    },
    "firms": {
        ("en", "Tools 4 Hire"): "TEXT REF TEXT",
        ("en", "48 Hour Laundry"): "REF TEXT",
        ("en", "Friends of the Library donation"): "TEXT of the TEXT donation",
        ("en", "discount laundry"): "TEXT",
        ("fr", "LA DROGUERIE"): "TEXT",
        ("fr", "PHARMACIE DU MARCHE"): "TEXT",
        ("fr", "Pharmacie du Marché"): "TEXT",
        ("de", "Diesel Total"): "Diesel TEXT",
        ("no", "frakt bring"): "frakt TEXT",
        ("sv", "Avgift Byggföretagen"): "Avgift TEXT",
    },
}
KEPT = {
    "en": [
        *["A new laptop", "I paid rent", "A/R adjustment", "R&D costs", "Paid 3 Invoices", "Total for March"],
        *["DEBIT RETURNED ITEM FEE", "CARD LATE FEE"],
        *["Card processing fees", "Debit card replacement", "ACH PAYROLL TAX", "Purchase office chairs"],
        *["Payment to credit card", "Transfer to Savings Account", "Paid Office Rent", "Customer: refund"],
        *["WIRE TRANSFER FEE", "wire rental deposit", "Owner's draw", "bought 12 Laptops", "paid in Cash"],
        *["Sale of Assets", "Line of Credit", "SECURITY DEPOSIT", "PAYROLL TAX ACH", "Transfer to Petty Cash"],
        "Sent $750 to help pay for rent",
    ],
    "de": ["AfA Fahrzeuge", "USt-VA", "GewSt 2024", "Miete netto", "Porto u. Verpackung", "SEPA-Lastschrift Miete"],
    "nl": ["Betaling aan leverancier", "Pinbetaling kantoorkosten"],
    "fr": ["A nouveaux", "Echéance emprunt", "Electricité", "FRAIS A PAYER", "PRLV SEPA LOYER"],
}
ACCOUNTS = {
    ("en", "Loan from K. Rent"): "Loan from TEXT",
    ("en", "Rent - Discount Parking"): "Rent - TEXT",
    ("en", "Rent (Quick Storage)"): "Rent (TEXT)",
    ("en", "Repairs - Tools 4 Hire"): "Repairs - TEXT REF TEXT",
    ("en", "3100 Draws - Tavish"): "3100 Draws - TEXT",
    ("en", "4100 Sales - Oddleif Center"): "4100 Sales - TEXT",
    ("en", "Subcontractors:Open Door"): "Subcontractors:TEXT",
    ("en", "Employees:Cash"): "Employees:TEXT",
    ("en", "Income:Grants:Community Foundation"): "Income:Grants:TEXT",
    ("en", "Loan - Business Finance"): "Loan - TEXT",
    ("en", "Driver Drawings"): "TEXT Drawings",
    ("en", "Wages - April"): "Wages - TEXT",
    ("en", "First Community Checking"): "TEXT Checking",
    ("en", "Rental Income:1428 Water Street"): "Rental Income:REF TEXT",
    ("en", "1428 Water Street"): "REF TEXT",
    ("en", "Business Checking"): "Business Checking",
    ("en", "Contractors:Plumbing"): "Contractors:Plumbing",
    ("en", "Fixed Assets:Shop Equipment"): "Fixed Assets:Shop Equipment",
    ("en", "Class A Shares"): "Class A Shares",
    ("en", "Depreciation - Office Equipment"): "Depreciation - Office Equipment",
    ("sv", "Skuld till Tavish Hyra"): "Skuld till TEXT",
    ("fr", "Compte Crédit Horticole"): "Compte TEXT",
    ("fr", "Crédit de TVA"): "Crédit de TVA",
    ("fr", "Carburant Total"): "Carburant TEXT",
    ("de", "Forderungen a. Lieferungen u. Leistungen"): "Forderungen a. Lieferungen u. Leistungen",
}


def delivered(column, texts, language="en"):
    return list(map(shape, cleaned(books_of([{column: text} for text in texts]), language=language).postings[column]))


def each_delivered(column, cases):
    found = {}
    for language in {language for language, _ in cases}:
        own = [case for case in cases if case[0] == language]
        found |= zip(own, delivered(column, [text for _, text in own], language), strict=True)
    return found


@pytest.mark.parametrize("cases", MEMOS.values(), ids=MEMOS)
def test_ordinary_words_go_where_they_are_a_name(cases):
    assert each_delivered("memo", cases) == cases


@pytest.mark.parametrize("language", KEPT)
def test_everyday_text_of_the_same_shape_stays(language):
    assert delivered("memo", KEPT[language], language) == KEPT[language]


def test_an_account_loses_the_name_and_keeps_its_kind():
    assert each_delivered("account", ACCOUNTS) == ACCOUNTS


@pytest.mark.parametrize("language", get_args(Language))
@pytest.mark.parametrize("column", ["memo", "account"])
def test_every_brand_goes_in_any_casing(language, column):
    texts = [case(brand) for brand in sorted(vocabulary(language).brands) for case in (str, str.upper, str.lower)]
    shown = delivered(column, [f"Fees, {text}" for text in dict.fromkeys(texts)], language)
    assert {word for text in shown for word in text.split()} <= {"Fees,", "TEXT", "REF", "&"}


def test_a_brand_that_is_a_party_takes_the_partys_token():
    books = books_of([{"party": "Tire Rack Inc", "memo": "TIRE RACK"}])
    assert cleaned(books).postings["memo"][0] == party("Tire Rack Inc")


def test_two_words_that_one_memo_writes_as_a_name_go_from_all():
    others = ["LAPTOP REPAIR", "laptop repair for staff", "laptop bag"]
    assert delivered("memo", others) == others
    assert delivered("memo", ["cables from Laptop Repair", *others])[1:] == ["TEXT", "TEXT for staff", "laptop bag"]
