import datetime
import textwrap
from dataclasses import replace

import polars as pl
import pytest

from books.contracts import CONTRACT_BY_NAME, breaches
from books.contracts.judging import FailingRow, judge
from books.contracts.summary import Summary
from books.intake.combining import Layer, combine
from tests.books.formats import DAY, ENTRIES, IBAN, VOUCHERS, bai2, camt, saft, sie, tags, xaf
from tests.ledgers import HEADER, SHOP, intake_of, operator_of, read

INTAKE = intake_of(SHOP)
BOOKS, TOTALS = INTAKE.books, {"export0": read(SHOP).totals}
CENTS = pl.col("amount_cents")


@pytest.mark.parametrize(
    ("books", "broken"),
    [
        (BOOKS, []),
        (
            replace(BOOKS, postings=BOOKS.postings.with_columns(CENTS.shift(1, fill_value=CENTS.last()))),
            ["vouchers_balance"],
        ),
        (replace(BOOKS, accounts=BOOKS.accounts.tail(-1)), ["accounts_exist"]),
        (replace(BOOKS, postings=BOOKS.postings.head(-2)), ["totals_equal_source"]),
        (replace(BOOKS, postings=BOOKS.postings.with_columns(CENTS * 10)), ["totals_equal_source"]),
    ],
)
def test_each_contract_fails_alone(books, broken):
    found = breaches(books, INTAKE.set_aside, TOTALS)
    assert [breach.contract for breach in found] == broken
    assert all(breach.values and "Assets" not in breach.cause for breach in found)


def test_the_postings_need_no_dates():
    postings = BOOKS.postings.select("voucher", "account", "amount_cents", "export")
    assert breaches(replace(BOOKS, postings=postings), INTAKE.set_aside, TOTALS) == []


def verdict(name, *texts, types=None, last_month_is_open=True):
    """Each text is an export that replaces those before it. A statement is of the account 1920."""
    exports = [read(text) for text in texts]
    assert [problem for export in exports for problem in export.refusals] == []
    types = {"1920": "asset", "2700": "liability", "3000": "income", "6300": "expense"} | (types or {})
    chart = operator_of(*exports).chart()
    chart = chart.with_columns(type=pl.col("account").replace_strict(types, default=pl.col("type")))
    banks = [IBAN, "0123456789", *(f"export {number}" for number in range(len(texts)))]
    layers = [Layer(str(n), n, export, dict.fromkeys(banks, "1920")) for n, export in enumerate(exports)]
    intake = combine(layers, chart, "EUR")
    totals = {layer.export_id: layer.export.totals for layer in layers}
    summary = Summary(intake.books, intake.set_aside, totals, intake.stated, last_month_is_open)
    return judge(summary, [CONTRACT_BY_NAME[name]])[0]


def months(name, *texts, **options):
    """The numbers of the months that pass, and of those that fail."""
    found = verdict(name, *texts, **options)
    failed = {finding.month for finding in found.findings}
    return tuple([int(month[5:]) for month in sorted(each)] for each in (found.months - failed, failed))


def trade(*counts, account=lambda month: "6300"):
    """So many vouchers in each month from January."""
    rows = (
        f"{month}-{n},2024-{month:02}-10,{account(month)},,,5.00,\n{month}-{n},2024-{month:02}-10,1920,,,,5.00\n"
        for month, count in enumerate(counts, 1)
        for n in range(count)
    )
    return HEADER + "".join(rows)


def test_a_voucher_that_suspense_balances_fails_its_month_and_blocks_nothing():
    assert months("vouchers_balance", trade(10, 10)) == ([1, 2], [])
    books = trade(10, 10) + "X,2024-02-11,6300,,,5.00,\nX,2024-02-11,1920,,,,4.00\n"
    assert months("vouchers_balance", books) == ([1], [2])
    assert verdict("vouchers_balance", books).findings == [
        FailingRow("2024-02", "voucher 2024-02-11.0000000: debits less credits are 100 cents", blocks=False)
    ]


def test_every_failing_row_is_found_however_many():
    postings = intake_of(trade(300)).books.postings.with_columns(CENTS + 1)
    found = breaches(replace(BOOKS, postings=postings), INTAKE.set_aside, TOTALS)
    assert found[0].cause == "300 vouchers do not balance"


@pytest.mark.parametrize(
    ("write", "before", "tag", "right"),
    [(saft, "<TotalDebit>", "NumberOfEntries", 2), (xaf, "<totalDebit>", "linesCount", 5)],
)
def test_a_count_that_the_file_states(write, before, tag, right):
    good, bad = (write(VOUCHERS).replace(before, tags(**{tag: count}) + before) for count in (right, right + 1))
    assert months("stated_totals", good) == ([1, 2], [])
    assert months("stated_totals", bad) == ([], [1, 2])
    assert months("stated_totals", bad, write(VOUCHERS[1:])) == ([2], [1])


def test_the_totals_of_reports_and_statements():
    assert months("stated_totals", trade(1, 1)) == ([], [])
    assert months("stated_totals", trade(1, 1) + "Total,,,,,10.00,10.00\n") == ([1, 2], [])
    assert months("stated_totals", trade(1, 1), bai2(ENTRIES)) == ([1, 2], [])
    assert months("stated_totals", trade(1, 1), bai2(ENTRIES).replace("\n49,", "\n49,1")) == ([1], [2])
    counted = camt(ENTRIES).replace("</Acct>", "</Acct>" + tags(TxsSummry=tags(TtlNtries=tags(NbOfNtries=3))))
    assert months("stated_totals", trade(1, 1), counted) == ([], [2])


APRIL = """
2024-04-01 Opening balances
    Assets:Bank  ${}
    Liabilities:Payable  $-45.10
    Equity:Opening Balances

2024-05-02 Orsolt Estates
    Expenses:Rent  $850.00
    Assets:Bank  $-850.00 = ${}
"""


def test_a_later_opening_and_an_assertion():
    assert months("balances_continue", SHOP) == ([], [])
    assert months("balances_continue", SHOP, APRIL.format("4520.00", "3670.00")) == ([5], [])
    assert months("balances_continue", SHOP, APRIL.format("4000.00", "3150.00")) == ([], [5])
    april = APRIL + "\n2024-04-09 Quillon Paper\n    Expenses:Supplies  $1.00\n    Liabilities:Payable\n"
    assert months("balances_continue", SHOP, april.format("4520.00", "3670.00")) == ([4, 5], [])
    assert months("balances_continue", SHOP, april.format("4000.00", "3150.00")) == ([], [4, 5])


YEAR = "#RAR 0 20240101 20241231\n"


def test_closing_balances_are_those_after_the_last_voucher():
    good = sie(VOUCHERS, YEAR + "#UB 0 1920 -1109.50\n#UB 0 2700 -25\n")
    assert months("balances_continue", good) == ([2], [])
    assert months("balances_continue", good.replace("-1109.50", "-1109.51")) == ([], [2])
    assert months("balances_continue", good.replace("#UB 0 2700 -25\n", "")) == ([], [2])
    assert months("balances_continue", good, sie([(DAY, "Rent", [("6300", 1), ("1920", -1)])])) == ([], [])


def test_a_trial_balance_with_opening_and_closing_columns():
    report = "January 2024\nAccount,Opening,Closing balance\n1920,50,{}\n6300,0,{}\nCapital,-50,-50\n"
    for name in ("balances_continue", "stated_result"):
        assert months(name, trade(2, 1), report.format(40, 10)) == ([1], [])
        assert months(name, trade(2, 1), report.format(45, 5)) == ([], [1])


def test_a_statement_goes_on_from_the_one_before():
    second = [(datetime.date(2024, 2, 1), "Rent", -500)]
    first = camt([(DAY, "Rent", -500)], 1000)
    assert months("balances_continue", trade(1, 1), first, camt(second, 500)) == ([1, 2], [])
    assert months("balances_continue", trade(1, 1), first, camt(second, 400)) == ([1], [2])


def test_the_bank_may_differ_by_items_in_transit_only():
    def bank(*entries):
        return camt([(datetime.date(2024, month, day), "Entry", cents) for month, day, cents in entries], 0)

    late = bank((1, 10, -500), (2, 2, -500), (2, 11, -500), (3, 31, -500))
    assert months("bank_agrees", trade(2, 1, 1), late) == ([1, 2], [])
    assert months("bank_agrees", trade(2, 1, 1), late, last_month_is_open=False) == ([1, 2, 3], [])
    assert months("bank_agrees", trade(2, 1, 1), bank((1, 12, -1000), (2, 11, -500))) == ([1, 2], [])
    unbooked = bank((1, 10, -500), (1, 10, -500), (2, 11, -500), (2, 12, -9000))
    assert months("bank_agrees", trade(2, 1, 1), unbooked) == ([1], [2])


def test_the_result_that_sie_states_shows_a_wrong_type():
    year = sie(VOUCHERS, YEAR + "#RES 0 6300 1234.50\n#RES 0 3000 -100\n")
    assert months("stated_result", year) == ([2], [])
    assert months("stated_result", year, types={"6300": "asset"}) == ([], [2])
    head = "#PSALDO 0 202401 6300 {} 1234.50\n#PSALDO 0 202401 6300 {1 A} 7\n#PSALDO 0 202402 3000 {} -100\n"
    monthly = sie(VOUCHERS, YEAR + head + "#PSALDO 0 202401 1920 {} -1234.50\n#PSALDO 0 someday 3000 {} much\n")
    assert months("stated_result", monthly) == ([1, 2], [])
    assert months("stated_result", monthly, types={"6300": "equity"}) == ([2], [1])


@pytest.mark.parametrize("kind", ["equity", "expense"])
def test_the_transfer_of_the_result_to_equity_is_no_part_of_it(kind):
    transfer = (
        datetime.date(2024, 2, 29),
        "Årets resultat" * (kind == "expense"),
        [("8999", -113450), ("2099", 113450)],
    )
    year = sie([*VOUCHERS, transfer], YEAR + "#RES 0 6300 1234.50\n#RES 0 3000 -100\n#RES 0 8999 -1134.50\n")
    assert months("stated_result", year, types={"8999": kind, "2099": "equity"}) == ([2], [])


def test_a_closing_voucher_states_the_result():
    books = SHOP + textwrap.dedent("""
        2024-03-31 Closing entry
            Income:Sales  $1,230.00
            Expenses:Rent  $-1,700.00
            Expenses:Supplies  $-55.10
            Equity:Retained Earnings
    """)
    assert months("stated_result", books) == ([3], [])
    assert months("stated_result", books, types={"Expenses:Rent": "asset"}) == ([], [3])


def test_a_report_states_its_net_income():
    report = "As at 29 February 2024\nAccount,Debit,Credit\n1920,,15.00\nNet income,15.00,\n"
    assert months("stated_result", trade(2, 1, 1), report) == ([2], [])
    assert months("stated_result", trade(2, 1, 1), report, types={"6300": "asset"}) == ([], [2])


def test_the_source_says_which_accounts_make_the_result():
    books = xaf(VOUCHERS, tags(generalLedger=tags(ledgerAccount=tags(accID=3000, accTp="P"))))
    assert months("stated_result", books) == ([2], [])
    assert months("stated_result", books, types={"3000": "liability"}) == ([], [2])


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((30, 30, 30, 60, 15, 1), ([4, 5], [])),
        ((30, 30, 30, 5, 30, 1), ([5], [4])),
        ((30, 30, 30, 150, 150, 1), ([5], [4])),
        ((30, 30, 30, 0, 30, 1), ([], [5])),
        ((2, 2, 2, 100, 1), ([], [4])),
        ((2, 2, 2, 19, 1, 1), ([], [])),
        ((30, 300, 3, 1), ([], [])),
    ],
    ids=["steady", "fall", "rise", "gap", "small and then large", "small", "young"],
)
def test_volume_drift(counts, expected):
    assert months("volume_drift", trade(*counts)) == expected


def test_the_last_month_drifts_only_once_it_is_closed():
    assert months("volume_drift", trade(30, 30, 30, 1)) == ([], [])
    assert months("volume_drift", trade(30, 30, 30, 1), last_month_is_open=False) == ([], [4])


def test_account_drift():
    def renumbered(month):
        return "6300" if month < 5 else "6400"

    assert months("account_drift", trade(*[20] * 7)) == ([4, 5, 6], [])
    assert months("account_drift", trade(*[20] * 7, account=renumbered)) == ([4, 6], [5])
    assert months("account_drift", trade(*[5] * 7, account=renumbered)) == ([], [])
    loan = "L,2024-04-11,{},,,90000.00,\nL,2024-04-11,Loan,,,,90000.00\n"
    assert months("account_drift", trade(*[20] * 5) + loan.format("1920")) == ([4], [])
    assert months("account_drift", trade(*[20] * 5) + loan.format("Clearing")) == ([], [4])


def test_a_general_ledger_report_closes_with_its_last_entry():
    report = (
        'General Ledger\nZephrine Works\n"January 1-June 30, 2024"\n\n'
        ",Distribution account,Transaction date,Transaction type,Num,Name,Memo/Description,Split account,"
        "Amount,Balance\n"
        "1920,,,,,,,,,\n,1920,01/10/2024,Check,,,,6300,-5.00,-5.00\n,1920,02/20/2024,Check,,,,6300,-5.00,{}\n"
    )
    assert months("balances_continue", trade(1, 1), report.format("-10.00")) == ([2], [])
    assert months("balances_continue", trade(1, 1), report.format("-11.00")) == ([], [2])


def test_books_with_no_opening_bank_balance_are_held_to_the_banks_movements():
    def bank(*more):
        entries = [(1, 10, -500), (1, 10, -500), (2, 11, -500), *more]
        return camt([(datetime.date(2024, month, day), "Entry", cents) for month, day, cents in entries], 700_000)

    assert months("bank_agrees", trade(2, 1, 1), bank()) == ([1, 2], [])
    assert months("bank_agrees", trade(2, 1, 1), bank((2, 12, -9000))) == ([1], [2])
    opened = trade(2, 1, 1) + "0,2024-01-01,1920,,Opening balance,10.00,\n0,2024-01-01,2700,,Opening balance,,10.00\n"
    assert months("bank_agrees", opened, bank()) == ([], [1, 2])


def test_a_stated_result_blocks_only_where_a_type_must_be_wrong():
    year = sie(VOUCHERS, YEAR + "#RES 0 6300 1234.50\n#RES 0 3000 -100\n")
    (mistyped,) = verdict("stated_result", year, types={"6300": "asset"}).findings
    (incomplete,) = verdict("stated_result", year.replace("3000 -100\n", "3000 -900\n")).findings
    assert (mistyped.blocks, incomplete.blocks) == (True, False)


@pytest.mark.parametrize(("stated", "expected"), [("1234.50", ([2], [])), ("1234.00", ([], [2]))])
def test_the_sums_that_camt_states(stated, expected):
    summary = tags(TxsSummry=tags(TtlDbtNtries=tags(Sum=stated)))
    assert months("stated_totals", trade(1, 1), camt(ENTRIES).replace("</Acct>", f"</Acct>{summary}")) == expected
