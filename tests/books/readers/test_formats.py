"""What holds for every format."""

import csv
import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from books.contents import contents
from books.export import ReadOptions
from books.problems import BadInput
from books.readers import read_export
from tests.books import formats
from tests.books.formats import ENTRIES, LEDGERS, STATEMENTS, VOUCHERS, saved
from tests.ledgers import CORPUS, amounts, needs_corpus, read

UTF8 = ReadOptions(encoding="utf-8")

days = st.dates(datetime.date(2024, 1, 1), datetime.date(2024, 12, 31))
memos = st.text('abÄé李,;"&<', min_size=1, max_size=6).map(lambda text: f"m{text}m")
cents = st.integers(-(10**11), 10**11).filter(bool)
postings = st.lists(cents, min_size=1, max_size=3).filter(sum)
vouchers = st.tuples(
    days, memos, postings.map(lambda c: [*((f"6{n}00", x) for n, x in enumerate(c)), ("1920", -sum(c))])
)


@pytest.mark.parametrize("write", LEDGERS)
@settings(max_examples=8)
@given(st.lists(vouchers, min_size=1, max_size=5))
def test_random_books_come_back_exactly(write, written):
    export = read(saved(write(written)), options=UTF8)
    rows = export.postings.select("date", "memo", "account", "amount_cents").rows()
    assert export.problems == []
    assert [row for row in rows if row[2] != "1590"] == [line[1:] for line in formats.lines(written)]
    assert export.totals["vouchers"] == (len(rows) // 2 if write is formats.datev else len(written))


@pytest.mark.parametrize("write", STATEMENTS)
@settings(max_examples=8)
@given(st.lists(st.tuples(days, memos, cents), min_size=1, max_size=5).map(sorted))
def test_random_statements_come_back_exactly(write, written):
    export = read(saved(write(written)))
    assert (export.kind, export.problems) == ("statement", [])
    assert export.statement_lines.select("date", "description", "amount_cents").rows() == written


@pytest.mark.parametrize("write", LEDGERS + STATEMENTS)
@settings(max_examples=25)
@given(st.data())
def test_a_changed_byte_gives_an_error_or_the_same_amounts(write, data):
    clean = saved(write(VOUCHERS if write in LEDGERS else ENTRIES))
    at, byte = (
        data.draw(st.integers(0, len(clean) - 1)),
        data.draw(st.sampled_from([b"", *map(str.encode, ',"\n9-x\0</')])),
    )
    try:
        export = read(clean[:at] + byte + clean[at + 1 :])
    except BadInput:
        return
    # In these, one number is all there is to an entry, so nothing can tell that a digit changed.
    unchecked = write in (formats.datev, formats.ofx) and len(amounts(export)) == len(amounts(read(clean)))
    assert export.problems or unchecked or amounts(export) == amounts(read(clean))


@pytest.mark.parametrize(
    "write", [formats.xlsx, formats.parquet, formats.iif, formats.sie, formats.xaf, *STATEMENTS[:4]]
)
def test_a_file_that_is_cut_short_is_refused(write):
    clean = saved(write(VOUCHERS if write in LEDGERS else ENTRIES))
    with pytest.raises(BadInput):
        read(clean[: len(clean) - (36 if write in STATEMENTS else 9)])


@pytest.mark.parametrize("write", LEDGERS + STATEMENTS)
def test_the_raw_text_holds_the_words_of_any_format(write, tmp_path):
    written = [(day, "Brändvik & Co", rest) for day, _, rest in (VOUCHERS if write in LEDGERS else ENTRIES)]
    (tmp_path / "export").write_bytes(saved(write(written)))
    said = contents(read_export(tmp_path / "export", UTF8))
    assert "Brändvik & Co" in "".join(said.raw_text())
    assert "Brändvik & Co" in said.texts


@needs_corpus
def test_real_exports_match_their_published_totals():
    with (CORPUS / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        export = read_export(CORPUS / row["file"])
        signed = [cents if export.kind == "ledger" else -cents for cents in amounts(export)]
        count = export.totals["vouchers"] or len(signed)
        read_as = [
            export.kind,
            count,
            sum(c for c in signed if c > 0),
            -sum(c for c in signed if c < 0),
            export.refusals,
        ]
        assert read_as == [row["kind"], *(int(row[name]) for name in ("count", "debit_cents", "credit_cents")), []]


@needs_corpus
def test_real_general_ledger_detail_with_flaws_can_be_added():
    export = read_export(next(CORPUS.glob("aicpa/*.csv")))
    unbalanced = [problem for problem in export.problems if "does not balance" in problem.cause]
    assert (export.totals["vouchers"], len(unbalanced), export.refusals) == (13295, 4, [])
    assert export.postings["date"].dt.year().unique().to_list() == [2007]


@needs_corpus
def test_real_quickbooks_reports_agree_with_one_another():
    journal, chart, ledger = (
        read_export(next(CORPUS.glob(f"quickbooks/*{name}.csv"))) for name in ("Journal", "List", "Ledger")
    )
    posted = set(journal.postings["account"])
    assert posted <= set(chart.accounts.drop_nulls("type")["account"])
    assert posted <= set(ledger.balances["account"])
