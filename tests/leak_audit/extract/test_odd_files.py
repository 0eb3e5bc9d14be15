"""Valid or slightly broken files that hide text from a careless reader."""

import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image, PngImagePlugin

from leak_audit.extract import extract
from leak_audit.extract.piece import Texts

NAME = "Vantrell"


def text_of(name, data):
    pieces = (piece for piece in extract(name, data) if isinstance(piece, Texts) and piece.kind != "raw")
    return " ".join(str(value) for piece in pieces for value in piece.values)


@pytest.mark.parametrize(("add", "packed"), [("add_text", False), ("add_text", True), ("add_itxt", True)])
def test_each_of_a_pngs_texts_under_one_keyword_is_read(add, packed):
    chunks = PngImagePlugin.PngInfo()
    for text in (NAME, "rent"):
        getattr(chunks, add)("Comment", text, zip=packed)
    Image.new("L", (4, 4)).save(buffer := io.BytesIO(), "PNG", pnginfo=chunks)
    assert {"Comment", NAME, "rent"} <= set(text_of("a.png", buffer.getvalue()).split())


@pytest.mark.parametrize(
    "page",
    [
        "<script>{}",
        "<style>{}",
        "<title>{}",
        "<![foo[{}]]>",
        "<![foo[ {}",
        "<![ {}",
        "<![CDATA[a>{}]]>",
        "<!-- {}",
        "<a b='{}",
    ],
)
def test_html_that_is_not_closed_or_has_an_unknown_section_is_read(page):
    assert NAME in text_of("a.html", f"<html><p>rent</p>{page.format(NAME)}".encode())


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_delta_encoded_parquet_is_read_and_so_is_an_unused_dictionary_value_beside_it(encoding):
    coded = pa.DictionaryArray.from_arrays([0, 0], ["rent", "Orsolt"])
    table, buffer = pa.table({"memo": ["rent", NAME], "party": coded}), io.BytesIO()
    pq.write_table(table, buffer, use_dictionary=["party"], column_encoding={"memo": encoding}, row_group_size=1)
    assert {NAME, "Orsolt"} <= set(text_of("a.parquet", buffer.getvalue()).split())
