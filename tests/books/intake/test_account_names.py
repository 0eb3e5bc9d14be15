import pytest

from books.chart import classify
from books.intake.inference import infer_accounts
from tests.books.formats import DAY, sie
from tests.ledgers import HEADER, read

NAMES = {
    "asset cash": "Checking - Payroll|Payroll Checking|Savings - Tax|Petty Cash|Money Market|Operating Account|"
    "Chk 1234|Bank - Payroll|Zorblax - Checking",
    "asset receivables": "A/R|A/R - Trade|AR Trade|Accts Rec.|N/R - Zorblax|Trade Debtors",
    "asset": "Accum. Depr. - Van|Acc Dep - Equipment|A/D - Vehicles|Van - Accum. Depr.|Accum Amort|Ppd Ins|"
    "Insurance - Prepaid|Allowance for Bad Debts|Security Deposit|Loan to Shareholder|F&F|WIP|"
    "Leasehold Improvements|Equipment - Bank Street|Equipment (Discount Tools)|Office Equip.|Undeposited Funds",
    "asset payroll": "Employee Advances|Payroll Advances",
    "liability payables": "A/P|A/P - Trade|Accts Pay|AP",
    "liability payroll": "P/R Liab|Wages - Payable|Accr. Payroll",
    "liability": "N/P - Zorblax Credit|L/P Van|S/H Loan|LOC - Zorblax|CC - Zorblax|Zorblax - Visa|Bank - Loan|"
    "Inland Revenue|Department of Revenue|Federal W/H|Loan - Sales Office|Deferred Rev|Customer Deposits|"
    "Current Portion of Long-Term Debt",
    "equity": "Members' Capital|Member's Draw|Distributions - Ysolde|Ysolde - Capital|Partner Contributions|APIC|"
    "Shareholder Distributions|Owner's Investment|Capital Stock|R/E|Draw (Ysolde)",
    "income": "Sales - Equipment|Sales - Cost Plus|Interest Inc|Rent - Income|Revenue (Loan Brokerage)|"
    "Gain on Sale of Van|Service Rev|Sales Discounts|Donations",
    "expense": "Rent - Discount Storage|6100 - Rent - Capital Plaza|Insurance - Equity Mutual|Travel (Sales Team)|COGS|"
    "COS - Food|Depr. Exp|Truck - Fuel|Equipment - Repairs|R&M|T&E|CC Fees|Int Exp|Interest - Loan|Bank - Fees|Misc|"
    "Taxes:Income|Taxes:State Income|"
    "Distribution Costs|Loss on Sale of Van|Utilities - Savings Street|Workers Comp|Advertising - Grant Street",
    "expense payroll": "Taxes - Payroll|Wages - Sales|P/R Taxes",
    "unclassified": "Zorblax Inc|Zorblax - Quux",
}


def meaning(account):
    return " ".join(filter(None, [account.type, account.role]))


@pytest.mark.parametrize("expected", NAMES)
def test_names_as_bookkeepers_write_them(expected):
    names = NAMES[expected].split("|")
    assert {name: meaning(classify(name)) for name in names} == dict.fromkeys(names, expected)


def table(*vouchers):
    """Each voucher is a debit, a credit and an amount."""
    rows = (f"{n},2024-01-15,{d},,,{sum_},\n{n},2024-01-15,{c},,,,{sum_}\n" for n, (d, c, sum_) in enumerate(vouchers))
    return HEADER + "".join(rows)


def test_an_account_whose_name_says_nothing_is_guessed_from_how_it_moves():
    usual = [
        *[("A/R", "Weddings", 90), ("Zorblax", "A/R", 90), ("Rent", "Zorblax", 20), ("Linen", "Zorblax", 5)],
        *[("Fuel", "Plastic", 4), ("Napkins", "Plastic", 3), ("Plastic", "Bank", 6), ("Quux Motors", "Bank", 10)],
        *[("Donations", "Bank", 1), ("Sales Refunds", "Bank", 1), ("Float", "Bank", 2), ("Bank", "Float", 2)],
    ]
    export = read(table(("Equity", "Quux Motors", 500), ("Gizmo", "Bank", 900), *usual, *usual))
    accounts = infer_accounts([export], "en", "USD").accounts
    assert {key: meaning(account) for key, account in accounts.items() if account.guessed} == {
        "Weddings": "income",
        "Zorblax": "asset cash",
        "Plastic": "liability",
        "Quux Motors": "liability",
        **dict.fromkeys(["Linen", "Napkins", "Donations"], "expense"),
    }
    assert [accounts[key].type for key in ("Gizmo", "Float", "Sales Refunds")] == [*["unclassified"] * 2, "income"]


@pytest.mark.parametrize(("balance", "kind"), [("#RES 0 9999 50", "expense"), ("#UB 0 9999 50", "asset")])
def test_an_account_outside_the_chart_is_in_the_result_if_the_source_counts_it_there(balance, kind):
    head = f'#RAR 0 20240101 20241231\n#KONTO 9999 "Obs-konto"\n{balance}\n#UB 0 1930 -50\n'
    export = read(sie([(DAY, "Oklar", [("9999", 5000), ("1930", -5000)])], head))
    assert infer_accounts([export], "sv", "SEK").accounts["9999"].type == kind
