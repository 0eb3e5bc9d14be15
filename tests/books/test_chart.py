import pytest

from books.chart import AccountFacts, Classification, classify
from books.intake.inference import infer_accounts
from books.intake.language import language_of
from tests.ledgers import read


@pytest.mark.parametrize(
    ("account", "kind", "role"),
    [
        ("assets:bank:checking", "asset", "cash"),
        ("Expenses:Bank", "expense", None),
        ("Liabilities:Payable", "liability", "payables"),
        ("Liabilities:Reimbursement:Ysolde", "liability", None),
        ("Bank", "asset", "cash"),
        ("Bank Fees", "expense", None),
        ("Bank Loan", "liability", None),
        ("AccountsReceivable", "asset", "receivables"),
        ("2000 Accounts Payable", "liability", "payables"),
        ("Sales Tax Payable", "liability", "tax"),
        ("Prepaid Insurance", "asset", None),
        ("Cost of Sales", "expense", None),
        ("Rent", "expense", None),
        ("Sales & Marketing", "expense", None),
        ("Loan Interest", "expense", None),
        ("Cash Over and Short", "expense", None),
        ("Rental Income", "income", None),
        ("Wages", "expense", "payroll"),
        ("1010", "asset", "cash"),
        ("4100", "income", None),
        ("Zorblax", "unclassified", None),
    ],
)
def test_types_and_roles(account, kind, role):
    assert (classify(account).type, classify(account).role) == (kind, role)


def inferred(lines, language, currency):
    """`lines` are accounts, each with a name or none, and a balance."""
    header = "voucher,date,account code,account name,amount\n"
    export = read(header + "".join(f"1,2024-01-31,{account},{name},{cents}\n" for account, name, cents in lines))
    accounts = infer_accounts([export], language, currency).accounts
    return [" ".join(filter(None, [accounts[account].type, accounts[account].role])) for account, *_ in lines]


@pytest.mark.parametrize(
    ("language", "currency", "numbers"),
    [
        ("sv", "SEK", "1930 1510 2440 2611 2081 3041 7010 5010"),
        ("no", "NOK", "1920 1500 2400 2700 2000 3000 5000 6300"),
        ("de", "EUR", "1200 1400 1600 1776 0800 8400 4110 4210"),
        ("de", "EUR", "1800 1200 3300 3806 2900 4400 6010 6310"),
        ("de", "CHF", "1020 1100 2000 2200 2800 3200 5000 6000"),
        ("fr", "EUR", "512000 411000 401000 445710 101000 706000 641000 613200"),
    ],
)
def test_national_charts(language, currency, numbers):
    balances = [5, 5, -5, -5, -5, -5, 5, 5]
    assert inferred([(n, "", c) for n, c in zip(numbers.split(), balances, strict=True)], language, currency) == [
        *("asset cash", "asset receivables", "liability payables", "liability tax"),
        *("equity", "income", "expense payroll", "expense"),
    ]


def test_where_numbers_are_only_a_custom_a_clear_name_goes_first():
    dutch = [
        ("1100", "Zorblax", 5),
        ("1520", "Te vorderen btw", 5),
        ("1600", "Crediteuren", -5),
        ("8000", "Tuinen", -5),
    ]
    assert inferred(dutch, "nl", "EUR") == ["asset cash", "asset tax", "liability payables", "income"]
    english = [
        ("1010", "Zorblax", 5),
        ("1500", "Software", 5),
        ("4100", "Consulting", -5),
        ("7010", "Interest Income", -5),
    ]
    assert inferred(english, "en", "USD") == ["asset cash", "asset", "income", "income"]


@pytest.mark.parametrize(
    ("facts", "kind", "role"),
    [
        (AccountFacts("Zorblax", "balance", code="BSchCreHac"), "liability", "payables"),
        (AccountFacts("Zorblax", "result", code="WOmzNohOlh"), "income", None),
        (AccountFacts("Huur", "balance", balance_cents=-5), "liability", None),
    ],
)
def test_reference_codes_and_sections(facts, kind, role):
    assert classify("4000", facts, "dutch", "nl") == Classification(name=facts.name, type=kind, role=role)


def test_a_declared_type_wins_and_is_inherited():
    journal = read("2024-01-31 x\n  Takings:Rent  $5\n  Float\n")
    chart = read("Full name,Type\nTakings,Other Income\nFloat,Bank\n")
    accounts = infer_accounts([journal, chart], "en", "USD").accounts
    assert (accounts["Takings:Rent"].type, accounts["Float"].role) == ("income", "cash")


def test_a_service_that_is_mostly_credited_is_sold():
    accounts = infer_accounts([read("2024-01-31 x\n  Bank  $5\n  Consulting\n" * 2)], "en", "USD").accounts
    assert accounts["Consulting"].type == "income"


@pytest.mark.parametrize(
    ("memo", "language"),
    [
        ("Zorblax", "en"),
        ("Miete für Januar", "de"),
        ("Loyer du mois", "fr"),
        ("Huur van januari", "nl"),
        ("Hyra för maj", "sv"),
    ],
)
def test_language(memo, language):
    assert language_of([read(f"2024-01-31 x | {memo}\n  6300  5\n  1920\n")]) == language
