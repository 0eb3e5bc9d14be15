import csv
import io
import subprocess
from collections import Counter
from decimal import Decimal

import pytest

from books.problems import BadInput
from books.readers import read_export
from books.synthetic import write_operators
from tests.ledgers import needs, read

SALE = "2024-01-05 Vantrell\n    Assets:Bank  $12.50\n    Income:Sales\n"


def test_an_entry_with_everything():
    export = read("""
        ; a comment
        account Takings  ; type: R
        commodity $1,000.00
        P 2024-01-01 EUR $1.10
        comment
        2024-01-01 never read
        end comment
        Y 2024

        1/5=1/9 * (A-7) Vantrell Foods | catering  ; for the launch
            ; second line
            ! Assets:Petty Cash\t$1,200.50 = $1,200.50  ; counted
            Takings
            ; Payee: Orsolt
    """)
    assert export.problems == []
    assert export.accounts.select("account", "type").rows() == [("Takings", "income")]
    columns = ("source_id", "date", "account", "party", "amount_cents", "reference", "memo", "line")
    assert export.postings.select(columns).with_columns(export.postings["date"].cast(str)).rows() == [
        (
            "A-7",
            "2024-01-05",
            "Assets:Petty Cash",
            "Vantrell Foods",
            120050,
            "A-7",
            "catering for the launch second line counted",
            13,
        ),
        ("A-7", "2024-01-05", "Takings", "Orsolt", -120050, "A-7", "catering for the launch second line", 14),
    ]


def test_a_receipt_under_the_last_posting_is_the_vouchers_reference():
    assert read(SALE + "    ; Receipt: scan.pdf\n").postings["reference"].to_list() == ["scan.pdf"] * 2


def test_a_declared_decimal_mark_settles_the_amounts():
    assert read("decimal-mark ,\n2024-01-05 x\n  a  1.234 EUR\n  b\n").totals["debit_cents"] == 123400


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("alias a = b\n", 4, "the directive `alias` is not supported"),
        ("apply account x\n", 4, "`apply account` is not supported"),
        ("= expenses\n  (budget)  -1\n", 4, "automated transaction"),
        ("~ monthly\n  a  $1\n  b\n", 4, "periodic transaction"),
        ("account a\n  alias b\n", 5, "sub-directive `alias`"),
        ("2024-01-06 x\n  a  5 ABCD @ $1\n  b\n", 5, "commodities other than money"),
        ("2024-01-06 x\n  a  5.01 EUR @ $1.1\n  b\n", 5, "part of a cent"),
        ("2024-01-06 x\n  a  5.01 EUR @ $1.1\n  b  $-5.53\n", 5, "does not balance"),
        ("2024-01-06 x\n  a  5 ABCD {$1}\n  b\n", 5, "a lot price"),
        ("2024-01-06 x\n  a  ($1 * 2)\n  b\n", 5, "a value expression"),
        ("2024-01-06 x\n  (a)  $1\n", 5, "a virtual posting"),
        ("2024-01-06 x\n  a  = $1\n  b\n", 5, "a balance assignment"),
        ("2024-01-06 x\n  a  $1  ; date:2024-02-01\n  b\n", 5, "a posting date"),
        ("2024-01-06 x\n  a  €1\n  b\n", 5, "second currency"),
        ("2024-01-06 x\n  a  $1.005\n  b\n", 5, "part of a cent"),
        ("2024-01-06 x\n  a  $1\n  b  $-2\n", 5, "does not balance"),
        ("2024-01-06 x\n  a  $1\n  b\n  c\n", 7, "only one posting"),
        ("2024-01-06 x\n  a $1.00\n  b  $-1\n", 5, "two spaces"),
        ("2024-01-06 x\n  Assets:Bank  $1 = $1\n  b\n", 5, "assertion does not hold"),
        ("2024-13-06 x\n  a  $1\n  b\n", 4, "not a date"),
        ("2024-01-06 x\n", 4, "no postings"),
        ("\n  a  $1\n", 5, "outside any transaction"),
        ("Vantrell owes us\n", 4, "neither a transaction"),
    ],
)
def test_what_is_unsupported_or_wrong_is_reported_by_name_and_line(text, line, cause):
    (problem,) = read(SALE + text).problems
    assert (problem.line, cause in problem.cause) == (line, True)
    assert "Vantrell" not in str(problem)


def test_includes(tmp_path):
    (tmp_path / "years").mkdir()
    (tmp_path / "main.journal").write_text("include accounts.journal\ninclude years/*.journal\n")
    (tmp_path / "accounts.journal").write_text("account Assets:Bank\n")
    for year in ("2023", "2024"):
        (tmp_path / "years" / f"{year}.journal").write_text(
            "include ../accounts.journal\n" + SALE.replace("2024", year)
        )
    export = read_export(tmp_path / "main.journal")
    assert (export.problems, export.totals["vouchers"], len(export.files)) == ([], 2, 4)


@pytest.mark.parametrize(
    ("include", "cause"),
    [
        ("main.journal", "loop"),
        ("../outside.journal", "inside the folder"),
        ("/outside.journal", "inside the folder"),
        ("link*", "link to outside"),
        ("absent.journal", "does not exist"),
        ("sale.journal\ninclude sale.journal", "second time"),
    ],
)
def test_bad_includes(tmp_path, include, cause):
    folder = tmp_path / "books"
    folder.mkdir()
    (tmp_path / "outside.journal").write_text(SALE)
    (folder / "sale.journal").write_text(SALE)
    (folder / "link.journal").symlink_to(tmp_path / "outside.journal")
    (folder / "main.journal").write_text(f"include {include}\n")
    (problem,) = read_export(folder / "main.journal").problems
    assert cause in problem.cause


def test_limits(tmp_path):
    for number in range(25):
        (tmp_path / f"{number}.journal").write_text(f"include {number + 1}.journal\n")
    assert "nested more than 20" in read_export(tmp_path / "0.journal").problems[0].cause
    with pytest.raises(BadInput, match="line 4: the line is over the limit"):
        read(SALE + ";" * 100_001)


@pytest.mark.parametrize(
    ("lines", "booked", "foreign"),
    [
        ("a  100.00 EUR @ $1.1025\n  b", 11025, (10000, "EUR")),
        ("a  -1500 JPY @@ $10.20\n  b", -1020, (-1500, "JPY")),
        ("a  €5.01 @ $1.1\n  b  $-5.51", 551, (501, "EUR")),
    ],
)
def test_a_cost_is_the_amount_and_the_foreign_amount_is_kept(lines, booked, foreign):
    export = read(f"2024-01-06 x\n  {lines}\n")
    assert (export.problems, export.currency) == ([], "USD")
    amounts = export.postings.select("amount_cents", "foreign_amount_cents", "foreign_currency").rows()
    assert amounts == [(booked, *foreign), (-booked, None, None)]


@needs("hledger")
def test_balances_agree_with_hledger(tmp_path):
    journal = write_operators(tmp_path)[0].export
    report = subprocess.run(["hledger", "-f", journal, "balance", "-N", "-O", "csv"], capture_output=True, check=True)
    theirs = {a: int(Decimal(b.split()[0]) * 100) for a, b in list(csv.reader(io.StringIO(report.stdout.decode())))[1:]}
    ours = Counter()
    for account, cents in read_export(journal).postings.select("account", "amount_cents").iter_rows():
        ours[account] += cents
    assert len(theirs) > 15
    assert {account: cents for account, cents in ours.items() if cents} == theirs
