"""Every object in a PDF, whether or not anything refers to it: annotations, fields, outlines, scripts and the rest."""

import io
import re
from collections.abc import Iterator
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.generic import ByteStringObject, IndirectObject, NameObject, StreamObject, TextStringObject, read_object

from leak_audit.extract.documents.markup import beyond_markup, is_standard_value
from leak_audit.extract.documents.office import xml_strings
from leak_audit.extract.images import MAX_PIXELS
from leak_audit.extract.piece import MAX_FILE_BYTES, Member, Picture, Piece, Texts, Unreadable, raw_runs, run_on

_BINARY = ("/FontFile", "/FontFile2", "/FontFile3", "/ToUnicode", "/CIDSet", "/CIDToGIDMap", "/DestOutputProfile")
_BINARY_IN_LISTS = ("/ICCBased", "/Indexed")
_SETTINGS = ("/DA", "/Registry", "/Ordering", "/FontFamily", "/Lang", "/NM")  # Strings that no person writes.
_DATE = re.compile(r"D:[0-9]{4,14}(?:[-+Z][0-9']{0,6})?")
_STRING = rb"\((?:\\.|[^\\()]|\([^()]*\))*\)|<[0-9A-Fa-f\s]+>"
_ALTERNATIVE = re.compile(rb"/(?:ActualText|Alt|E)\s*(%s)" % _STRING)
_INLINE_PICTURE = re.compile(rb"(?:^|\s)BI\s*/")


def read_objects(data: bytes, prefix: str) -> Iterator[Piece]:
    reader = PdfReader(io.BytesIO(data), strict=True)
    if reader.is_encrypted:
        raise Unreadable("an encrypted PDF cannot be scanned")
    numbers = {(number, generation) for generation, listed in reader.xref.items() for number in listed if number}
    numbers |= {(number, 0) for number in reader.xref_objStm}
    objects = {
        number: IndirectObject(number, generation, reader).get_object() for number, generation in sorted(numbers)
    }
    found = _Found()
    for value in [reader.trailer, *objects.values()]:
        found.take(value, "")
    yield Texts([*found.written, *beyond_markup(found.markup)], f"{prefix}an object", "document")

    unpacked = 0
    for number, value in objects.items():
        if isinstance(value, StreamObject):
            if (unpacked := unpacked + len(value.get_data())) > MAX_FILE_BYTES:
                raise Unreadable("the PDF unpacks to more than the limit")
            yield from _read_stream(value, found.roles.get(number, ""), f"{prefix}object {number}")
    for number, page in enumerate(reader.pages, 1):
        if (contents := page.get_contents()) is not None and _INLINE_PICTURE.search(contents.get_data()):
            inline = (page.images[key].image for key in page.images.keys() if str(key).startswith("~"))  # noqa: SIM118
            yield from (Picture(image, f"{prefix}page {number}", is_paper=True) for image in inline)


class _Found:
    def __init__(self) -> None:
        self.written: list[str] = []
        self.markup: list[str] = []
        self.roles: dict[int, str] = {}  # The key that each object stands under.

    def take(self, value: object, key: str) -> None:
        if isinstance(value, NameObject):
            self.markup.append(value[1:])
        elif isinstance(value, TextStringObject | ByteStringObject):
            self._take_string(value if isinstance(value, str) else value.decode("latin-1"), key)
        elif isinstance(value, IndirectObject):
            self.roles[value.idnum] = key
        elif isinstance(value, dict):
            for inner, item in dict.items(value):
                self.markup.append(inner[1:])
                self.take(item, inner)
        elif isinstance(value, list) and key not in ("/Widths", "/ID"):
            is_binary = bool(value) and value[0] in _BINARY_IN_LISTS
            for item in value:
                if not (is_binary and isinstance(item, TextStringObject | ByteStringObject)):
                    self.take(item, _BINARY[0] if is_binary else key)

    def _take_string(self, text: str, key: str) -> None:
        if key in _SETTINGS and not is_standard_value(text):
            self.markup += text.split() if key == "/DA" else [text]
        elif not _DATE.fullmatch(text) and not is_standard_value(text):
            self.written += run_on(text)


def _read_stream(stream: Any, role: str, place: str) -> Iterator[Piece]:
    data, sort = stream.get_data(), stream.get("/Subtype") or stream.get("/Type")
    if sort == "/Image":
        yield from _read_picture(stream, place)
    elif sort == "/XML":
        yield Texts(list(xml_strings(data)), place, "document")
    elif role in _BINARY or sort == "/XRef":
        yield raw_runs(data)
    elif sort == "/Form" or role == "/Contents":
        yield Texts([*_drawn_by(stream), *_beside_the_drawing(data)], place, "document")
    elif sort != "/ObjStm":  # Its objects are read one by one.
        yield Member("", data, place)


def _read_picture(stream: Any, place: str) -> Iterator[Piece]:
    if stream["/Width"] * stream["/Height"] > MAX_PIXELS:
        raise Unreadable(f"a picture is over the limit of {MAX_PIXELS:,} pixels")
    if stream.get_data().startswith(b"\xff\xd8\xff"):
        yield Member("", stream.get_data(), place)  # A JPEG file keeps its metadata.
    else:
        yield Picture(stream.decode_as_image(), place, is_paper=True)


def _drawn_by(form: Any) -> list[str]:
    """A form may be an annotation's appearance, or be drawn nowhere, and is then no part of a page's text."""
    if form.get("/Subtype") != "/Form" or b"BT" not in form.get_data():
        return []
    return run_on(PageObject().extract_xform_text(form))


def _beside_the_drawing(content: bytes) -> list[str]:
    """Comments, and the text that is given in place of what is drawn."""
    alternatives = [read_object(io.BytesIO(string), None) for string in _ALTERNATIVE.findall(content)]
    bare = re.sub(_STRING, b"", content) if b"%" in content and not _INLINE_PICTURE.search(content) else b""
    comments = [comment.decode("latin-1") for comment in re.findall(rb"%([^\r\n]*)", bare)]
    return [*map(str, alternatives), *comments]
