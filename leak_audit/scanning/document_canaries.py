"""Small documents with a text in one hiding place each."""

import io
from collections.abc import Callable
from email.message import EmailMessage
from typing import Any

import docx
import xlsxwriter
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, TextStringObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

Plant = tuple[str, Callable[[str], bytes]]  # A file's extension, and its bytes with a text in them.
_INVISIBLE = 3


def pdf(hide: Callable[[Any, str], object]) -> Plant:
    def plant(text: str) -> bytes:
        canvas = Canvas(buffer := io.BytesIO(), invariant=True)
        canvas.drawString(40, 800, "Invoice")
        hide(canvas, text)
        canvas.save()
        return buffer.getvalue()

    return "pdf", plant


def amended_pdf(hide: Callable[[PdfWriter, str], object], original: Plant | None = None) -> Plant:
    """Saved incrementally, so the file still holds the original."""

    def plant(text: str) -> bytes:
        writer = PdfWriter(io.BytesIO((original or pdf(lambda *_: None))[1](text)), incremental=True)
        hide(writer, text)
        writer.write(buffer := io.BytesIO())
        return buffer.getvalue()

    return "pdf", plant


def workbook(hide: Callable[[Any, Any, str], object]) -> Plant:
    def plant(text: str) -> bytes:
        with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
            hide(book, book.add_worksheet(), text)
        return buffer.getvalue()

    return "xlsx", plant


def word_file(hide: Callable[[Any, str], object]) -> Plant:
    def plant(text: str) -> bytes:
        hide(document := docx.Document(), text)
        document.save(buffer := io.BytesIO())
        return buffer.getvalue()

    return "docx", plant


def mail(hide: Callable[[EmailMessage, str], object]) -> Plant:
    def plant(text: str) -> bytes:
        (message := EmailMessage()).set_content("Invoice")
        hide(message, text)
        return bytes(message)

    return "eml", plant


def drawn(text: str) -> io.BytesIO:
    """A PNG file in which transparency alone draws the text, as it does ink."""
    image = Image.new("RGBA", (1200, 60))
    ImageDraw.Draw(image).text((12, 14), text, "black", ImageFont.load_default(26))
    image.save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return io.BytesIO(buffer.getvalue())


def _scripted(file: PdfWriter, text: str) -> None:
    action = {NameObject("/S"): NameObject("/JavaScript"), NameObject("/JS"): TextStringObject(text)}
    file.root_object[NameObject("/OpenAction")] = DictionaryObject(action)


def _deleted(document: Any, text: str, author: str = "") -> None:
    run = document.add_paragraph().add_run(text).element
    run.addprevious(change := OxmlElement("w:del", {qn("w:id"): "1", qn("w:author"): author}))
    change.append(run)
    for written in run.findall(qn("w:t")):
        written.tag = qn("w:delText")


def _in_runs(document: Any, text: str) -> None:
    paragraph = document.add_paragraph()
    for start in range(0, len(text), 3):
        paragraph.add_run(text[start : start + 3])


def _forwarded(message: EmailMessage, text: str) -> None:
    (inner := EmailMessage()).set_content(text, cte="base64")
    message.add_attachment(inner)


_IN_A_CELL = workbook(lambda _, sheet, text: sheet.write("A1", text))
_TITLED = pdf(lambda page, text: page.setTitle(text))
WRITTEN: dict[str, Plant] = {
    "a PDF's page": pdf(lambda page, text: page.drawString(40, 700, text)),
    "a PDF's invisible text": pdf(lambda page, text: page.drawString(40, 700, text, mode=_INVISIBLE)),
    "a PDF's annotation": pdf(lambda page, text: page.textAnnotation(text)),
    "a PDF's form field": pdf(lambda page, text: page.acroForm.textfield(text, name="total")),
    "a PDF's outline": amended_pdf(lambda file, text: file.add_outline_item(title=text, page_number=0)),
    "a PDF's script": amended_pdf(_scripted),
    "a PDF's attachment": amended_pdf(lambda file, text: file.add_attachment("invoice", text.encode())),
    "a PDF's metadata": _TITLED,
    "a PDF's earlier revision": amended_pdf(lambda file, _: file.add_metadata({"/Title": "Invoice"}), _TITLED),
    "a workbook's cell": _IN_A_CELL,
    "a workbook's formula": workbook(lambda _, sheet, text: sheet.write_formula("A1", f'=IF(B1,"{text}",0)')),
    "a workbook's comment": workbook(lambda _, sheet, text: sheet.write_comment("A1", text)),
    "a workbook's number format": workbook(
        lambda book, s, t: s.write("A1", 1, book.add_format({"num_format": f'0"{t}"'}))
    ),
    "a workbook's header": workbook(lambda _, sheet, text: sheet.set_header(f"&L&P&C{text}")),
    "a workbook's properties": workbook(lambda book, _, text: book.set_properties({"author": text})),
    "a DOCX's runs": word_file(_in_runs),
    "a DOCX's tracked change": word_file(_deleted),
    "a DOCX's tracked author": word_file(lambda document, text: _deleted(document, "Invoice", text)),
    "a DOCX's footer": word_file(lambda document, text: document.sections[0].footer.add_paragraph(text)),
    "a mail's header": mail(lambda message, text: message.add_header("Subject", f"€ {text}")),
    "a mail's HTML": mail(lambda message, text: message.add_alternative(f"<p>{text}</p>", "html", "cp1252", "base64")),
    "a mail's attachment": mail(lambda m, text: m.add_attachment(_IN_A_CELL[1](text), "application", "octet-stream")),
    "the name of a mail's attachment": mail(lambda message, text: message.add_attachment("Invoice", filename=text)),
    "a forwarded mail": mail(_forwarded),
}
DRAWN: dict[str, Plant] = {
    "a PDF's picture": pdf(lambda page, text: page.drawImage(ImageReader(drawn(text)), 0, 600, 600, 30, mask="auto")),
    "a workbook's picture": workbook(lambda _, sheet, t: sheet.insert_image("A1", "", {"image_data": drawn(t)})),
}
