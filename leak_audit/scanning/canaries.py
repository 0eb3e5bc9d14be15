"""Invented identities, planted in copies of a build's input and output to prove that the defences still work."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path

import polars as pl
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from books.tables import BOOK_TABLES, Books
from leak_audit.known.words import folded
from leak_audit.scanning.report import Report

PERSON, FIRM, STRANGER = "Margaret Vaszary", "Quorvane Thackeray Ltd", "Ingeborg Zalewska"
_EMAIL, _IBAN, _REFERENCE = "vaszary@example.org", "DE89 3704 0044 0532 0130 00", "QZX-7741905"
_MEMOS = [
    f"Payment to {PERSON}",
    f"INVOICE {FIRM.upper().replace(' ', '')}0042",
    f"refund for {STRANGER.lower()}",
    f"Rent, {_EMAIL}",
    f"Transfer {_IBAN}",
    f"Order {_REFERENCE}",
]
_PLANTED = {"identity": [PERSON, FIRM], "reference": [_REFERENCE], "text": _MEMOS}
_TRACES = [
    "margaret",
    "vaszary",
    "quorvane",
    "thackeray",
    "ingeborg",
    "zalewska",
    "qzx",
    "7741905",
    "3704 0044",
    "0532 0130",
]


def in_books(books: Books) -> Books:
    """The first rows of each table, with canaries in every column that can hold an identity."""
    tables = {}
    for table, columns in BOOK_TABLES.items():
        frame = getattr(books, table)
        if table == "accounts":
            frame = frame.with_columns(name=pl.when(pl.int_range(pl.len()) == 0).then(pl.lit(FIRM)).otherwise("name"))
        elif table != "identities" and frame.height:
            rows = pl.concat([frame.head(len(_MEMOS))] * len(_MEMOS)).head(len(_MEMOS))
            planted = {name: _PLANTED[c.treatment] for name, c in columns.items() if c.treatment in _PLANTED}
            frame = rows.with_columns(
                pl.Series(n, (texts * len(_MEMOS))[: len(_MEMOS)]) for n, texts in planted.items()
            )
        tables[table] = frame.clear() if table == "identities" else frame
    return Books(**tables)


def traces(books: Books) -> dict[str, int]:
    """By table and column, how many values hold any part of a canary. It shares no code with the rewriting."""
    found = {}
    for table in fields(books):
        for column in getattr(books, table.name).select(pl.col(pl.String)):
            bare = folded(pl.col(column.name).str.replace_all(r"[A-Z]+_[0-9a-f]{16}", ""))
            found[f"{table.name}.{column.name}"] = column.to_frame().select(bare.str.contains_any(_TRACES).sum()).item()
    return {place: count for place, count in found.items() if count}


def in_files(
    folder: Path, table: pl.DataFrame, page: str, picture: Path | None, documents: bool = False, drawn: bool = True
) -> dict[str, str]:
    """Writes copies of a delivered table, page and picture with a canary in each hiding place, and documents if asked.

    Without `drawn`, no document hides one in a picture of its own.
    Returns each place by the name of the file that holds it. Each canary differs, or it would be reported only once.
    """
    column = next(name for name, dtype in reversed(table.schema.items()) if dtype == pl.String)
    plants: dict[str, tuple[str, Callable[[str], bytes]]] = {
        "a Parquet value": ("parquet", lambda text: _parquet(table.with_columns(pl.lit(text).alias(column)), {})),
        "Parquet metadata": ("parquet", lambda text: _parquet(table.clear(), {column: text})),
        "a line of text": ("md", lambda text: f"{page}\n{text}\n".encode()),
        "a JSON key": ("json", lambda text: json.dumps({text: 1}).encode()),
        "an XML attribute": ("xml", lambda text: f'<a b="{text}"/>'.encode()),
        "an archive's member": ("zip", _zipped),
    }
    if picture:
        plants["a picture's metadata"] = ("png", lambda text: _png(Image.new("L", (1, 1)), text))
        plants["a picture"] = ("png", lambda text: _png(_written_on(picture, text), ""))
    if documents:
        from leak_audit.scanning.document_canaries import DRAWN, WRITTEN  # Their libraries take a while to load.

        plants |= WRITTEN | DRAWN if drawn else WRITTEN
    places = {}
    for number, (place, (extension, plant)) in enumerate(plants.items(), 1):
        (folder / f"{number}.{extension}").write_bytes(plant(_sentence(number)))
        places[f"{number}.{extension}"] = place
    (folder / f"{_sentence(0)}.md").touch()
    return places | {f"{_sentence(0)}.md": "a file's name"}


def missed(report: Report, places: dict[str, str], layers: Iterable[str]) -> list[str]:
    caught = {(finding.path, finding.layer) for finding in report.hits if "vaszary" in finding.value.lower()}
    return [
        f"the layer {layer} missed a canary in {place}"
        for layer in layers
        for name, place in places.items()
        if (name, layer) not in caught
    ]


def _sentence(number: int) -> str:
    return f"We paid {PERSON} for order {number}, and wrote to {_EMAIL} about it"


def _parquet(frame: pl.DataFrame, metadata: dict[str, str]) -> bytes:
    frame.write_parquet(buffer := io.BytesIO(), metadata=metadata)
    return buffer.getvalue()


def _zipped(text: str) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", text)
    return buffer.getvalue()


def _written_on(picture: Path, text: str) -> Image.Image:
    with Image.open(picture) as original:
        copy = Image.new("RGB", (max(original.width, 800), original.height + 40), "white")
        copy.paste(original.convert("RGB"), (0, 40))
    ImageDraw.Draw(copy).text((12, 10), text, "black", ImageFont.load_default(16))
    return copy


def _png(image: Image.Image, comment: str) -> bytes:
    notes = PngImagePlugin.PngInfo()
    notes.add_text("note", comment, zip=True)
    image.save(buffer := io.BytesIO(), "PNG", pnginfo=notes, compress_level=1)
    return buffer.getvalue()
