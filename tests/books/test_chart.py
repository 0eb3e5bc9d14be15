import pytest

from books.chart import classify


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
