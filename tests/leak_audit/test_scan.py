import gzip
import json

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from books.readers import read_export
from leak_audit.fixed import FixedText
from leak_audit.layers import layers
from leak_audit.originals import Originals
from leak_audit.scan import scan
from tests.ledgers import SHOP, operator_of

NAME = "Vantrell Foods"
FIXED = FixedText(strings={"memo", "element", "item"}, lines={"Zounds, for {{ operator }}!"})


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    path = tmp_path_factory.mktemp("raw") / "books.journal"
    extra = "".join(
        f"2024-03-05 {party}\n  Expenses:Rent  $1\n  Assets:Bank\n" for party in ("Clean Kitchen", "Transfer")
    )
    path.write_text(f"; kept by Tavish, childrens paidto\n{SHOP.replace('A-1001', 'INV-1001')}\n{extra}")
    found, export = Originals(), read_export(path)
    found.add_operator(operator_of(export, identities=["Safe Storage"]), [export])
    return found


def findings(folder, originals, layer=None, **options):
    return scan(folder, [each for each in layers(originals) if layer in (None, each.name)], FIXED, **options).findings


def parquet(folder, array, **options):
    pq.write_table(pa.table({"memo": array}), folder / "a.parquet", compression="zstd", **options)


def after_the_footer_starts(folder):
    parquet(folder, ["rent"])
    data = (folder / "a.parquet").read_bytes()
    footer = int.from_bytes(data[-8:-4], "little") + 8
    (folder / "a.parquet").write_bytes(data[:-footer] + NAME.encode() + data[-footer:])


PLACES = {
    "a compressed value": lambda d: parquet(d, [NAME * 3] * 500),
    "a nested value": lambda d: parquet(d, [[{"memo": NAME}]]),
    "a binary value": lambda d: parquet(d, [NAME.encode()]),
    "an unused dictionary value": lambda d: parquet(d, pa.DictionaryArray.from_arrays([0], ["rent", NAME])),
    "an enum's categories": lambda d: pl.DataFrame({"memo": ["rent"]}, {"memo": pl.Enum(["rent", NAME])}).write_parquet(
        d / "a.parquet"
    ),
    "Parquet metadata": lambda d: pl.DataFrame({"memo": [1]}).write_parquet(d / "a.parquet", metadata={"memo": NAME}),
    "a column's name": lambda d: pl.DataFrame({NAME: [1]}).write_parquet(d / "a.parquet"),
    "a JSON key": lambda d: (d / "a.json").write_text(json.dumps({NAME: 1})),
    "a repeated JSON key": lambda d: (d / "a.json").write_text(f'{{"memo": "{NAME}", "memo": "rent"}}'),
    "an escaped JSONL value": lambda d: (d / "a.jsonl").write_text('1\n["\\u0056antrell\\u0020Foods"]\n'),
    "a line of text": lambda d: (d / "a.md").write_text(f"rent\n{NAME}\n"),
    "a template's slot": lambda d: (d / "a.md").write_text(f"Zounds, for {NAME}!\n"),
    "a file's name": lambda d: (d / f"{NAME}.md").write_text("rent"),
    "an empty folder's name": lambda d: (d / NAME).mkdir(),
}


@pytest.mark.parametrize("layer", ["known_originals", "vocabulary"])
@pytest.mark.parametrize("place", PLACES)
def test_each_layer_alone_finds_a_name_in_each_hiding_place(tmp_path, originals, layer, place):
    PLACES[place](tmp_path)
    found = findings(tmp_path, originals, layer)
    assert {(finding.layer, finding.blocking) for finding in found} == {(layer, True)}
    assert not any("Vantrell" in str(finding.problem()) for finding in found)


def test_bytes_that_no_parquet_reader_shows(tmp_path, originals):
    after_the_footer_starts(tmp_path)
    assert {finding.place for finding in findings(tmp_path, originals)} == {"raw bytes"}


@pytest.mark.parametrize(
    ("layer", "text"),
    [
        *[
            ("known_originals", t)
            for t in ["VÄNTRELL-foods", "Vantr\u200bell", "paidvantrellfoods9", "inv 1001", "tavish"]
        ],
        ("known_originals", "safe storage"),
        *[("vocabulary", t) for t in ["Paid Oddleif", "Paid Bill", "for May", "415 555 0134", "李", "t a v i s h"]],
        *[("presidio", t) for t in ["sales@example.com", "4111 1111 1111 1111", "DE89 3704 0044 0532 0130 00"]],
    ],
)
def test_what_each_layer_blocks(tmp_path, originals, layer, text):
    (tmp_path / "a.txt").write_text(text)
    assert any(finding.blocking for finding in findings(tmp_path, originals, layer))


def test_innocent_text_passes(tmp_path, originals):
    token = "PARTY_4111111111111111"
    parquet(
        tmp_path,
        [
            "Transfer",
            "paid to the children's club",
            "Phone bill, 5 May 2024",
            f"{token} V00012 $1,200.50 on 2024-02-06",
            None,
        ],
    )
    (tmp_path / "notes.md").write_text(f"Zounds, for {token}!\n")
    assert findings(tmp_path, originals) == []


def test_ordinary_words_that_spell_a_party_are_flagged_until_a_reviewer_clears_them(tmp_path, originals):
    (tmp_path / "a.txt").write_text("clean kitchen floor")
    assert [finding.blocking for finding in findings(tmp_path, originals)] == [False]
    assert findings(tmp_path, originals, cleared={"clean kitchen floor"}) == []


@pytest.mark.parametrize(
    "plant",
    [
        lambda d: (d / "a.parquet").write_bytes(b"PAR1\x00\x01"),
        lambda d: (d / "a.json").write_text("{"),
        lambda d: (d / "a.json").write_text("[" * 100_000),
        lambda d: (d / "a.txt").write_bytes(gzip.compress(b"rent")),
        lambda d: (d / "a.txt").write_bytes("rent".encode("utf-16-le")),
        lambda d: (d / "a.txt").symlink_to(d),
    ],
)
def test_a_file_that_cannot_be_read_fails(tmp_path, originals, plant):
    plant(tmp_path)
    assert [(finding.layer, finding.blocking) for finding in findings(tmp_path, originals)] == [("reader", True)]
