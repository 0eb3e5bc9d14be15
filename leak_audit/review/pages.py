"""A document as the reviewer sees it. A PDF's pages are pictures. The other formats keep their rows and paragraphs."""

import email
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PIL import Image

from leak_audit.extract import document_reader, extract
from leak_audit.extract.documents import mail, office, pdf, pdf_pages
from leak_audit.extract.documents.cell_codes import in_header, in_number_format
from leak_audit.extract.images import is_image
from leak_audit.extract.piece import WRAP, Texts
from leak_audit.extract.text import xml_root

_SCALE = 1.6
_STORY = re.compile(r"word/(?:(header|document|footnotes|endnotes|comments|footer)[0-9]*)\.xml")
_STORIES = ("header", "document", "footnotes", "endnotes", "comments", "footer")
_HEADERS = ("From", "To", "Cc", "Date", "Subject")


@dataclass(frozen=True)
class Page:
    caption: str
    rows: list[list[str]] = field(default_factory=list)  # A paragraph is a row of one cell.
    draw: Callable[[], bytes] | None = None  # Gives a PNG file.


def pages(name: str, data: bytes) -> list[Page]:
    """Given a file that the scans have read. A mail's attachments follow it."""
    reader = document_reader(name.lower(), data)
    if reader is pdf.read_pdf:
        with pdf_pages.opened(data) as document:
            return [Page(f"Page {n + 1}", draw=partial(_pdf_page, data, n)) for n in range(len(document))]
    if reader is office.read_office_file:
        return list(_office_pages(data))
    if reader is mail.read_mail:
        return list(_mail_pages(data))
    if is_image(data):
        return [Page("Picture", draw=lambda: _png(Image.open(io.BytesIO(data))))]
    texts = (piece for piece in extract(name, data) if isinstance(piece, Texts) and piece.kind != "raw")
    return [Page("Text", [[line] for piece in texts for text in piece.values for line in str(text).splitlines()])]


def _pdf_page(data: bytes, number: int) -> bytes:
    with pdf_pages.opened(data) as document:
        document.init_forms()
        return _png(pdf_pages.rendered(document[number], _SCALE))


def _png(image: Image.Image) -> bytes:
    image.convert("RGBA").save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue()


def _office_pages(data: bytes) -> Iterator[Page]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    if "xl/workbook.xml" in parts:
        yield from _sheets(data)
    stories = sorted((_STORIES.index(story[1]), name) for name in parts if (story := _STORY.fullmatch(name)))
    if rows := [row for _, name in stories for row in _rows(xml_root(parts[name])) if any(row)]:
        yield Page("Document", rows)
    yield from (page for name, part in parts.items() if is_image(part) for page in pages(name, part))


def _rows(holder: Any) -> Iterator[list[str]]:
    for element in holder.iterfind("*"):
        if office.local(element.tag) == "p":
            yield [_paragraph(element)]
        elif office.local(element.tag) == "tr":
            yield ["\n".join(map(_paragraph, cell.iter("{*}p"))) for cell in element.iterfind("{*}tc")]
        else:
            yield from _rows(element)


def _paragraph(paragraph: Any) -> str:
    now, before = office.readings(paragraph)
    return now if now == before else f"{now}\n[before the tracked changes: {before}]"


def _sheets(data: bytes) -> Iterator[Page]:
    import openpyxl  # It takes a while to load, and scans have no use for it.

    for sheet in openpyxl.load_workbook(io.BytesIO(data), data_only=True).worksheets:
        margins = [[line for line in in_header(str(edge or "")) if line] for edge in (sheet.oddHeader, sheet.oddFooter)]
        columns = [cells for column in sheet.iter_cols() if any(cells := list(map(_cell, column)))]
        rows = [list(row if any(row[1:]) else row[:1]) for row in zip(*columns, strict=True) if any(row)]
        hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
        yield Page(f"Sheet: {sheet.title}{hidden}", [row for row in [margins[0], *rows, margins[1]] if row])


def _cell(cell: Any) -> str:
    if cell.value is None:
        shown = ""
    elif cell.is_date:
        shown = str(cell.value).removesuffix(" 00:00:00")
    elif cell.data_type == "n":
        figure = f"{cell.value:,.2f}" if ".00" in cell.number_format else f"{cell.value:.15g}"
        printed = dict.fromkeys(re.findall(r"[^\W_]+", " ".join(in_number_format(cell.number_format))))
        shown = " ".join([figure, *printed])
    else:
        shown = str(cell.value)
    return f"{shown}\n[comment: {cell.comment.text}]" if cell.comment else shown


def _mail_pages(data: bytes) -> Iterator[Page]:
    message = email.message_from_bytes(data)
    headers = [[name, mail.decoded(value)] for name, value in message.raw_items() if name.title() in _HEADERS]
    for part in mail.parts(message):
        if part.get_content_maintype() == "multipart":
            continue
        name, content = mail.content(part)
        if part.get_content_type() == "text/html" and not name:
            lines = WRAP.join(mail.Html(content.decode()).lines).split(WRAP)
            yield Page("Mail, as HTML", [*headers, *([line] for line in lines)])
        elif part.get_content_type() == "text/plain" and not name:
            yield Page("Mail", [*headers, [content.decode()]])
        else:
            yield from (Page(f"{name}: {page.caption}", page.rows, page.draw) for page in pages(name, content))
