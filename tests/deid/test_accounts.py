import pytest

from deid.differences import differences
from tests.deid.rewriting import books_of, cleaned, party, shape


def delivered(*accounts, **settings):
    """Each account is a key, a label, a type and a role."""
    chart = [dict(zip(("account", "name", "type", "role"), row, strict=True)) for row in accounts]
    before = books_of([{"account": row["account"]} for row in chart], chart)
    after = cleaned(before, **settings)
    assert differences(before, after) == []
    labels = dict(after.accounts["account", "name"].rows())
    return [(shape(key), shape(labels[key])) for key in after.postings["account"]]


def test_names_inside_account_names():
    expected = {
        "Assets:Receivable:Clean Kitchen": "Assets:Receivable:PARTY",
        "assets:receivable:general auto": "assets:receivable:PARTY",
        "Liabilities:Credit Card:Trust One": "Liabilities:Credit Card:PARTY",
        "Assets:Hobbin Savings 2": "Assets:PARTY Savings 2",
        "1000 First Direct": "1000 TEXT",
        "Liabilities:Payable:Sales Tax": "Liabilities:Payable:Sales Tax",
        "Assets:Bank:Business Account": "Assets:Bank:Business Account",
        "Liabilities:AccountsPayable": "Liabilities:Accounts Payable",
        "Suspense (added by tieout)": "Suspense (added by tieout)",
    }
    assert [key for key, _ in delivered(*((name, name, "asset", None) for name in expected))] == [*expected.values()]


def test_a_charts_numbers_stay_but_not_a_cards_or_a_bank_accounts():
    expected = {
        ("4000 Sales", "income", None): "4000 Sales",
        ("6000 · Rent:6010 · Office", "expense", None): "6000 Rent:6010 Office",
        ("Expenses:6100 Travel", "expense", None): "Expenses:6100 Travel",
        ("1000.10 Bank", "asset", "cash"): "1000.10 Bank",
        ("Bank 4242", "asset", "cash"): "Bank REF",
        ("Assets:Bank:4242", "asset", "cash"): "Assets:Bank:REF",
        ("Liabilities:Card:123", "liability", None): "Liabilities:Card:#REF",
        ("123456 Savings", "asset", "cash"): "REF Savings",
        ("12345678", "asset", "cash"): "REF",
    }
    assert [key for key, _ in delivered(*((name, name, *rest) for name, *rest in expected))] == [*expected.values()]


def test_a_personal_account_loses_its_number_and_its_label_is_a_party():
    chart = [
        ("8400", "Erlöse 19 % USt", "income", None),
        ("1400", "Forderungen aus Lieferungen und Leistungen", "asset", "receivables"),
        ("1200", "Bank DE89 3704 0044 0532 0130 00", "asset", "cash"),
        ("10001", "10001", "asset", "receivables"),
        ("1601", "Vantrell GmbH", "liability", "payables"),
    ]
    assert delivered(*chart, language="de") == [
        ("8400", "Erlöse 19 % USt"),
        ("1400", "Forderungen aus Lieferungen und Leistungen"),
        ("1200", "Bank REF"),
        ("REF", "REF"),
        ("REF", "PARTY"),
    ]
    books = books_of([{"memo": "Vantrell"}], [{"account": "70001", "name": "Vantrell GmbH", "role": "payables"}])
    assert cleaned(books).postings["memo"][0] == party("Vantrell GmbH")


def test_a_long_code_loses_its_padding_or_keeps_its_class():
    chart = [("60610000", "Eau", "expense", None), ("60610012", "Gaz", "expense", None)]
    assert delivered(*chart, language="fr") == [("606100", "Eau"), ("6061 #REF", "Gaz")]


@pytest.mark.parametrize(
    ("language", "labels"),
    [
        ("de", ["Abziehbare Vorsteuer 19 %", "Betriebs- und Geschäftsausstattung", "Laufende Kfz-Betriebskosten"]),
        (
            "fr",
            ["Fournitures non stockables (eau, énergie)", "TVA déductible sur immobilisations", "Primes d'assurance"],
        ),
        ("nl", ["Te betalen omzetbelasting", "Overige personeelskosten", "Nog te ontvangen bedragen"]),
        ("sv", ["Utgående moms, 25 %", "Upplupna semesterlöner", "Ackumulerade avskrivningar på inventarier"]),
        ("no", ["Leverandørgjeld", "Inngående merverdiavgift, høy sats", "Annen rentekostnad"]),
    ],
)
def test_a_national_charts_labels_stay_readable(language, labels):
    chart = [(str(6000 + number), label, "expense", None) for number, label in enumerate(labels)]
    assert delivered(*chart, language=language) == [row[:2] for row in chart]


def test_two_accounts_never_become_one_and_the_first_used_keeps_its_name():
    names = ["Expenses:zorblax", "Expenses:Zorblax", "Expenses:ZORBLAX", "★"]
    keys = [key for key, _ in delivered(*((name, name, "expense", None) for name in names))]
    assert keys == ["Expenses:TEXT", "Expenses:TEXT TEXT", "Expenses:TEXT TEXT", "TEXT"]


def test_a_listed_or_reported_name_goes_even_across_a_colon_or_a_code():
    names = ["Expenses:Office:Desk:Repairs", "6100 Tape Measure"]
    chart = [(name, name, "expense", None) for name in names]
    keys = [key for key, _ in delivered(*chart, identities=["Office Desk"], reported=["6100 Tape Measure"])]
    assert keys == ["Expenses:PARTY:Repairs", "6100 TEXT"]
