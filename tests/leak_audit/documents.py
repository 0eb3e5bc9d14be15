"""Hiding places in documents beyond those of the build's canaries, and a scan that knows a little wording."""

import io
import zipfile
from dataclasses import replace

from matplotlib.textpath import TextPath
from pypdf.generic import DecodedStreamObject, NameObject, TextStringObject
from reportlab.pdfgen.canvas import FILL_NON_ZERO

from leak_audit.known.coined import Coined
from leak_audit.known.fixed import FixedText
from leak_audit.known.wording import Wording
from leak_audit.scanning.document_canaries import WRITTEN, amended_pdf, mail, pdf, word_file, workbook
from tests.leak_audit.scans import FIXED, WORDS, report

PHRASES = [
    "Zahlbar ohne Abzug bis {{ due }}.",
    "Please keep the yard clean",
    "Kitchen and yard are in safe hands.",
    "Storage is charged by the day",
    "Abgrenzung für {{ account }}",
    "Abgrenzung für {{ what }} in safe",
]
FORMS = ("{word} Supplies", "{name} Ltd", "{number} {word} Road", "Groupe {word}", "accounts")
WORDING = Wording(
    FixedText.of(["Rechnung"], PHRASES), Coined(frozenset({"brenwick", "halvmoor"}), FORMS, ("INV-#####", "###-###"))
)


def scanned(folder, layer=None, **options):
    return report(folder, layer, FIXED, replace(WORDS, wording=WORDING), wording=WORDING, **options)


def write(folder, plant, text):
    (path := folder / f"a.{plant[0]}").write_bytes(plant[1](text))
    return path


def _lines(page, text):
    for number, line in enumerate(text.split("\n")):
        for column, cell in enumerate(line.split("\t")):
            page.drawString(40 + 90 * column, 700 - 14 * number, cell)


def _outlined(page, text):
    path = page.beginPath()
    for outline in TextPath((40, 600), text, 24).to_polygons():
        path.moveTo(*outline[0])
        for point in outline[1:]:
            path.lineTo(*point)
    page.drawPath(path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)


def _undrawn(page, text):
    page.beginForm("form")
    page.drawString(40, 40, text)
    page.endForm()


def _xmp(file, text):
    (stream := DecodedStreamObject()).set_data(f"<rdf><creator>{text}</creator></rdf>".encode())
    stream[NameObject("/Subtype")] = NameObject("/XML")
    file.root_object[NameObject("/Metadata")] = file._add_object(stream)


def edited(part, old, new, plant=None):
    """A clean workbook with one part changed or added. `new` has a {} for the text."""
    extension, made = plant or workbook(lambda _, sheet, text: sheet.write("A1", text))

    def hide(text):
        with zipfile.ZipFile(io.BytesIO(made("rent"))) as clean, zipfile.ZipFile(out := io.BytesIO(), "w") as changed:
            for name in {*clean.namelist(), part}:
                data = clean.read(name) if name in clean.namelist() else b""
                changed.writestr(name, data.replace(old.encode(), new.format(text).encode(), name == part))
        return out.getvalue()

    return extension, hide


def _rich(book, sheet, text):
    sheet.write_rich_string("A1", text[:3], book.add_format({"bold": True}), text[3:])


def _escaped_format(book, sheet, text):
    sheet.write("A1", 1, book.add_format({"num_format": "0" + "".join(f"\\{letter}" for letter in text)}))


def _hidden_sheet(book, _, text):
    (sheet := book.add_worksheet()).hide()
    sheet.write("A1", text)


def _commented(document, text):
    document.add_comment(document.add_paragraph().add_run("rent"), text)


ON_A_PAGE, OUTLINED = pdf(_lines), pdf(_outlined)
SHEET = "xl/worksheets/sheet1.xml"
PLACES = WRITTEN | {
    "text beyond a PDF's edge": pdf(lambda page, text: page.drawString(-900, -900, text)),
    "a PDF's form that is drawn nowhere": pdf(_undrawn),
    "a PDF's link": pdf(lambda page, text: page.linkURL(text, (0, 0, 9, 9))),
    "a comment in a PDF's page": pdf(lambda page, text: page.addLiteral(f"% {text}\n")),
    "a PDF's replacement text": pdf(lambda page, text: page.addLiteral(f"/Span <</ActualText ({text})>> BDC EMC")),
    "a PDF's XMP": amended_pdf(_xmp),
    "a PDF's unused object": amended_pdf(lambda file, text: file._add_object(TextStringObject(text))),
    "a name in a PDF": amended_pdf(lambda file, text: file._add_object(NameObject(f"/{text}"))),
    "a sheet's name": workbook(lambda book, _, text: book.add_worksheet(text)),
    "a hidden sheet": workbook(_hidden_sheet),
    "a cell's runs": workbook(_rich),
    "an escaped number format": workbook(_escaped_format),
    "a defined name": workbook(lambda book, _, text: book.define_name(text.replace(" ", "_"), "=1")),
    "a workbook's link": workbook(lambda _, sheet, text: sheet.write_url("A1", f"external:{text}", string="rent")),
    "a text box": workbook(lambda _, sheet, text: sheet.insert_textbox("A1", text)),
    "an unknown attribute": edited(SHEET, "<sheetData", '<sheetData a="{}"'),
    "text between elements": edited(SHEET, "<sheetData", "{}<sheetData"),
    "an unknown part": edited("rent.txt", "", "{}"),
    "a DOCX's comment": word_file(_commented),
    "a DOCX's properties": word_file(lambda document, text: setattr(document.core_properties, "author", text)),
    "a DOCX's style": word_file(lambda document, text: setattr(document.styles["Normal"], "name", text)),
    "a mail's unknown header": mail(lambda message, text: message.add_header("X-Note", text)),
    "a mail's body in UTF-16": mail(
        lambda m, t: m.add_attachment(t.encode("utf-16"), "text", "plain", params={"charset": "utf-16"})
    ),
    "a word that a mail's tags part": mail(lambda m, t: m.add_alternative(f"<p>{t[:3]}<b>{t[3:]}</b></p>", "html")),
    "an attribute in a mail": mail(lambda m, t: m.add_alternative(f'<img alt="{t}">', "html")),
    "a mail's preamble": mail(lambda m, t: (m.make_mixed(), setattr(m, "preamble", t))),
}
