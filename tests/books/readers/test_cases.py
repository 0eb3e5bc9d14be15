"""Invented files after public bug reports against other importers. `expected.tsv` gives the right result of each."""

import csv
import io
import zipfile
from pathlib import Path

import pytest

from books.answers import Answers
from books.export import ReadOptions
from books.problems import BadInput
from books.readers import read_export
from tests.books.formats import DAY, FEC_HEADER, VOUCHERS, iif, ofx, sie, workbook
from tests.ledgers import HEADER, amounts, read

CASES = Path(__file__).parents[1] / "cases"
EXPECTED = list(csv.DictReader((CASES / "files" / "expected.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
ANSWERS = {
    "year-first-a.csv": ReadOptions(date_order="ymd"),
    "ofx-positive-debit-a.ofx": ReadOptions(answers=Answers(positive="out")),
}
TABLE = HEADER + "1,2024-01-31,Rent,Bärlund,,5.00,\n1,2024-01-31,Bank,Åkerö,,,5.00\n"


def refusal(text, options=None):
    try:
        return " ".join(map(str, read(text, options=options).refusals))
    except BadInput as error:
        return str(error)


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_each_case_is_read_rightly_or_refused(case):
    path = CASES / "files" / case["file"]
    if case["outcome"] == "refuse" or case["file"] in (*ANSWERS, "inner-quote-a.csv"):
        assert case["outcome"] != "read" and refusal(path.read_bytes())
        if case["file"] not in ANSWERS:
            return
    export = read_export(path, ANSWERS.get(case["file"]))
    debits = [cents if export.kind == "ledger" else -cents for cents in amounts(export)]
    found = {
        "kind": export.kind,
        "count": export.totals["vouchers"] or len(debits),
        "debit_cents": sum(cents for cents in debits if cents > 0),
        "credit_cents": -sum(cents for cents in debits if cents < 0),
        "first_date": min([*export.postings["date"], *export.statement_lines["date"]]),
        "statements": export.statements.height,
    }
    assert export.problems == []
    assert {name: str(value) for name, value in found.items() if case[name]} == {n: case[n] for n in found if case[n]}


@pytest.mark.parametrize(
    ("file", "cents"),
    [
        ("contra.csv", [50000, -50000, -50000, 50000]),
        ("card-charges.csv", [-4210, -3000, 6000]),
        ("card-two-holders.csv", [-4210, 6000, -3000]),
    ],
)
def test_tables_that_pass_for_something_else(file, cents):
    export = read_export(CASES / "books" / file)
    assert (amounts(export), export.problems) == (cents, [])


def test_a_table_without_a_header_is_read_by_position():
    text = (CASES / "books" / "no-header.csv").read_text()
    assert "the header is missing" in refusal(text)
    columns = {"statement": {"date": "1", "amount": "2", "description": "5"}}
    assert amounts(read(text, options=ReadOptions(columns=columns))) == [-85000, 20000]


def test_a_bar_in_a_reference_stays_out_of_the_party():
    row = "AC|Achats|1|20250314|{}|Compte|FZ|ZORBELEC|F1|bis|20250314|Achat|{}|||20250314||\n"
    export = read(FEC_HEADER + row.format(401000, "0,00|85,00") + row.format(606000, "85,00|0,00"))
    assert export.postings.select("party", "reference").rows() == [("ZORBELEC", "F1 bis")] * 2


@pytest.mark.parametrize(
    ("written", "cents"),
    [
        ("100 USD @ 0,925 EUR", 9250),
        ("100,00 USD @ 1,250 EUR", 12500),
        ("100.00 USD @ 1,25 EUR", 12500),
        ("100 EUR @ $1.105", 11050),
        ("100 USD @ 1,250 EUR", "--decimal-mark"),
        ("100.00 EUR @@ $110.00 = 90.00 EUR", "does not hold"),
    ],
)
def test_a_cost_is_never_a_thousand_times_too_large(written, cents):
    text = f"2025-03-01 a\n  Supplies  {written}\n  Bank\n"
    assert cents in refusal(text) if isinstance(cents, str) else amounts(read(text)) == [cents, -cents]


def test_an_ofx_entry_that_the_bank_deletes_or_cannot_place():
    text = ofx([(DAY, "a", -100), (DAY, "b", -200), (DAY, "c", -100)]).replace("<FITID>1", "<FITID>7", 1)
    deleted = text.replace("<MEMO>c", "<CORRECTFITID>7\n<CORRECTACTION>DELETE\n<MEMO>c")
    assert amounts(read(deleted)) == [-200]
    assert "corrects one that is not in the file" in refusal(deleted.replace("<FITID>7", "<FITID>8"))


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"%PDF-1.7\n\xe2\xe3", "a PDF"),
        (b"\x1f\x8b\x08", "compressed"),
        ("<html><table><tr><td>Date</td></tr></table></html>", "in HTML"),
        ("!Type:Bank\nD1/31/2024\n^\n", "QIF"),
        (TABLE.replace("Å", "A").replace("ä", "a").replace("ö", "o").encode("utf-16-le"), "--encoding utf-16-le"),
        ("Date,Name,Type,Sum\n2024-01-31,Orsolt,Payment,5.00\n", "a bank statement, but the header lacks: amount"),
        (TABLE.replace("5.00,\n", "#DIV/0!,\n"), "a spreadsheet's error"),
    ],
)
def test_a_refusal_names_what_the_file_seems_to_be(saved, cause):
    assert cause in refusal(saved)


def test_a_total_does_not_wrap_before_it_is_refused():
    export = read(HEADER + "1,2024-01-31,A,,,9999999999999.00,\n1,2024-01-31,B,,,,9999999999999.00\n" * 10_000)
    assert export.totals["debit_cents"] == 999999999999900 * 10_000 > 2**63
    assert "more than tieout can hold" in export.refusals[0].cause


def test_a_huge_cell_is_refused_before_it_is_held():
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook([["date", "MARK"]]))) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"MARK", b"a" * 3_000_000), zipfile.ZIP_DEFLATED)
    assert "over the limit" in refusal(packed.getvalue())


@pytest.mark.parametrize(
    ("text", "stated", "others"),
    [
        (TABLE, "utf-8", ["cp1252"]),
        (sie([(DAY, "Bärlund", VOUCHERS[0][2])], "#FORMAT PC8\n"), "cp437", ["cp1252", "utf-8"]),
        (iif([(DAY, "Bärlund", VOUCHERS[0][2])]), "cp1252", ["utf-8"]),
        (ofx([(DAY, "Bärlund", -5)]).replace("\n", "\nCHARSET:1252\n", 1), "cp1252", ["utf-8"]),
    ],
    ids=["table", "sie", "iif", "ofx"],
)
def test_text_is_in_the_encoding_that_its_format_or_its_user_states(text, stated, others):
    def holds_the_name(export):
        return any("Bärlund" in row for row in [*export.postings.rows(), *export.statement_lines.rows()])

    assert holds_the_name(read(text.encode(stated))) and holds_the_name(read(text.encode("utf-16")))
    for encoding in others:
        assert "--encoding" in refusal(text.encode(encoding))
        assert holds_the_name(read(text.encode(encoding), options=ReadOptions(encoding=encoding)))


def test_one_stray_byte_garbles_no_other_row():
    mixed = TABLE.encode().replace("Åkerö".encode(), "Åkerö".encode("cp1252"))
    assert "line 3: the text is not in utf-8" in refusal(mixed)
    assert "line 2: this line is garbled" in refusal(mixed, ReadOptions(encoding="cp1252"))
