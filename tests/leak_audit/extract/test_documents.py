import io
import subprocess

import openpyxl
import pytest
from PIL import Image
from pypdf import PdfWriter

from leak_audit.scanning.document_canaries import DRAWN, drawn, mail, pdf, word_file, workbook
from tests.leak_audit.documents import ON_A_PAGE, OUTLINED, PLACES, SHEET, edited, write
from tests.leak_audit.hiding import zipped
from tests.leak_audit.scans import NAME, findings, report
from tests.ledgers import needs

PICTURES = DRAWN | {
    "outlines": OUTLINED,
    "inline": pdf(lambda page, text: page.drawInlineImage(Image.open(drawn(text)).getchannel("A"), 0, 0)),
    "a DOCX's picture": word_file(lambda document, text: document.add_picture(drawn(text))),
    "an attached picture": mail(lambda message, text: message.add_attachment(drawn(text).read(), "image", "png")),
}


@needs("tesseract")
@pytest.mark.parametrize("place", PLACES)
def test_a_name_is_found_in_each_hiding_place_and_innocent_text_passes(tmp_path, place):
    write(tmp_path, PLACES[place], NAME)
    found = [finding for finding in report(tmp_path, "known_originals").leaks if "raw" not in finding.place]
    assert {finding.layer for finding in found} == {"known_originals"}
    assert not any("Vantrell" in str(finding.problem()) for finding in found)
    write(tmp_path, PLACES[place], "office rent")
    assert findings(tmp_path) == []


@needs("tesseract")
@pytest.mark.parametrize("place", PICTURES)
def test_a_name_that_is_drawn_in_a_document_is_flagged(tmp_path, place, monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.useA85", 1)  # The renderer turns it off, and an inline image needs it.
    write(tmp_path, PICTURES[place], NAME)
    assert {(f.weight, f.in_picture, f.value) for f in findings(tmp_path, "known_originals")} == {("flag", True, NAME)}


def test_a_name_is_found_where_a_line_wraps_it(tmp_path):
    write(tmp_path, ON_A_PAGE, "Paid to safe\nstorage for rent")
    assert [finding.layer for finding in report(tmp_path).leaks] == ["known_originals"]


def test_the_formats_own_words_are_no_excuse_in_what_a_person_wrote(tmp_path):
    write(tmp_path, workbook(lambda book, *_: book.add_worksheet("Calibri").write("A1", "Cambria")), "")
    assert {finding.value for finding in findings(tmp_path)} == {"Calibri", "Cambria"}


def test_an_unknown_element_is_a_finding(tmp_path):
    write(tmp_path, edited(SHEET, "<sheetData", "<{}/><sheetData"), "oddleif")
    assert [finding.value for finding in findings(tmp_path)] == ["oddleif"]


def test_a_cell_holds_a_large_amount_but_no_account_number(tmp_path):
    write(tmp_path, workbook(lambda _, sheet, __: sheet.write_row("A1", [12345678.9, 1 / 3, 4155550134])), "")
    assert {finding.value for finding in findings(tmp_path)} == {"4155550134"}


def test_neighbouring_cells_are_no_phone_number_and_a_phone_number_is(tmp_path):
    write(tmp_path, ON_A_PAGE, "415\t555\t0134\nphone 415 555 0135")
    assert [(finding.layer, finding.value) for finding in findings(tmp_path)] == [("presidio", "phone 415 555 0135")]


def two_cells(folder):
    book = openpyxl.Workbook()
    book.active.append(["Office rent", 1200.5])
    book.save(folder / "a.xlsx")


def test_a_clean_workbook_passes(tmp_path):
    two_cells(tmp_path)
    assert findings(tmp_path) == []


@pytest.mark.slow
@needs("soffice")
@pytest.mark.parametrize("extension", ["xlsx", "pdf"])
def test_what_libreoffice_makes_of_it_passes(tmp_path, extension):
    two_cells(tmp_path)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", "out", "a.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    found = report(tmp_path / "out")
    assert (found.documents, found.findings) == ([f"a.{extension}"], [])


def encrypted_pdf():
    writer = PdfWriter(io.BytesIO(ON_A_PAGE[1]("rent")))
    writer.encrypt("")
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def forwarded(times):
    return b"Content-Type: message/rfc822\n\n" * times + b"Subject: rent\n\nrent"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", encrypted_pdf, "encrypted"),
        ("a.pdf", lambda: ON_A_PAGE[1]("rent")[:-200], "damaged"),
        ("a.pdf", lambda: b"rent", "damaged"),
        ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0", "encrypted"),
        ("a.docx", lambda: zipped("a.xml", "<a>"), "damaged"),
        ("a.xlsx", lambda: zipped("a.bin", b"\xff\x00"), "neither"),
        ("a.eml", lambda: b"Content-Type: application/pkcs7-mime\n\nrent", "encrypted"),
        ("a.eml", lambda: b"Content-Type: text/plain; charset=rent\n\nrent", "damaged"),
        ("a.eml", lambda: b"Content-Transfer-Encoding: rent\n\nrent", "damaged"),
        ("a.eml", lambda: b"Content-Transfer-Encoding: base64\n\ncmVu*dA==", "damaged"),
        ("a.eml", lambda: b"Content-Type: multipart/mixed; boundary=a\n\nrent", "damaged"),
        ("a.eml", lambda: forwarded(5), "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_document_that_cannot_be_read_fails(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data())
    assert [(finding.layer, cause in finding.cause) for finding in report(tmp_path).leaks] == [("reader", True)]
