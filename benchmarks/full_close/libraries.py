"""The yardstick for a build: reads each file under a folder with the bare libraries, and writes one like it."""

import email
import email.policy
import os
import subprocess
import sys
from collections.abc import Callable
from email.message import EmailMessage
from io import BytesIO
from pathlib import Path

import docx
import openpyxl
import polars as pl
import pypdfium2
import reportlab
import xlsxwriter
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

_FONT = Path(reportlab.__file__).with_name("fonts") / "Vera.ttf"  # Embedded, as the delivered files' fonts are.


def _pdf(data: bytes) -> None:
    canvas = Canvas(BytesIO())
    for page in pypdfium2.PdfDocument(data):
        text = canvas.beginText(50, 800)
        text.setFont(_FONT.stem, 10)
        text.textLines(page.get_textpage().get_text_range())
        canvas.drawText(text)
        for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            each.get_bitmap().to_pil().convert("RGB").save(picture := BytesIO(), "JPEG")
            _recognise(picture.getvalue())
            canvas.drawImage(ImageReader(picture), 0, 0)
        canvas.showPage()
    canvas.save()


def _picture(data: bytes) -> None:
    _recognise(data)
    picture = Image.open(BytesIO(data))
    picture.save(BytesIO(), picture.format)


def _recognise(picture: bytes) -> None:
    one_core = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    subprocess.run(["tesseract", "stdin", "stdout"], input=picture, env=one_core, capture_output=True, check=True)


def _workbook(data: bytes) -> None:
    with xlsxwriter.Workbook(BytesIO(), {"in_memory": True}) as workbook:
        for sheet in openpyxl.load_workbook(BytesIO(data)):
            copy = workbook.add_worksheet()
            for at, row in enumerate(sheet.values):
                copy.write_row(at, 0, row)


def _word(data: bytes) -> None:
    source, copy = docx.Document(BytesIO(data)), docx.Document()
    for paragraph in source.paragraphs:
        copy.add_paragraph(paragraph.text)
    for table in source.tables:
        grid = copy.add_table(len(table.rows), len(table.columns))
        for row, new in zip(table.rows, grid.rows, strict=True):
            for cell, blank in zip(row.cells, new.cells, strict=False):
                blank.text = cell.text
    copy.save(BytesIO())


def _mail(data: bytes) -> None:
    message = email.message_from_bytes(data, EmailMessage, policy=email.policy.default)
    copy = EmailMessage()
    for header in ("From", "To", "Date", "Subject"):
        copy[header] = message[header]
    copy.set_content("".join(part.get_content() for part in message.walk() if part.get_content_maintype() == "text"))
    for part in message.iter_attachments():
        _BY_SUFFIX[Path(part.get_filename("")).suffix](part.get_content())
        copy.add_attachment(part.get_content(), "application", "octet-stream")
    copy.as_bytes()


def _table(data: bytes) -> None:
    pl.read_parquet(data).write_parquet(BytesIO())


_BY_SUFFIX: dict[str, Callable[[bytes], None]] = {
    ".pdf": _pdf,
    ".png": _picture,
    ".jpg": _picture,
    ".xlsx": _workbook,
    ".docx": _word,
    ".eml": _mail,
    ".parquet": _table,
}


def copy_all(folder: Path) -> int:
    """Returns the number of files."""
    registerFont(TTFont(_FONT.stem, _FONT))
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in _BY_SUFFIX]
    for path in paths:
        _BY_SUFFIX[path.suffix](path.read_bytes())
    return len(paths)


if __name__ == "__main__":
    sys.exit(0 if copy_all(Path(sys.argv[1])) else "The folder has no file of a task.")
