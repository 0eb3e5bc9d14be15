import io

from PIL import Image

from leak_audit.review.pages import pages
from leak_audit.scanning.document_canaries import WRITTEN, mail, workbook
from tests.leak_audit.documents import ON_A_PAGE


def shown(plant, text="rent"):
    return [(page.caption, page.rows) for page in pages(f"a.{plant[0]}", plant[1](text))]


def test_a_sheet_keeps_its_grid_with_comments_and_what_formats_print():
    def fill(book, sheet, text):
        sheet.write_row("A1", [text, 1200.5], book.add_format({"num_format": '#,##0.00 "CHF"'}))
        sheet.write_comment("A1", "paid")

    assert shown(workbook(fill)) == [("Sheet: Sheet1", [["rent\n[comment: paid]", "1,200.50 CHF"]])]


def test_a_tracked_deletion_is_shown():
    assert shown(WRITTEN["a DOCX's tracked change"])[0] == ("Document", [["\n[before the tracked changes: rent]"]])


def test_a_mail_is_followed_by_the_pages_of_its_attachments():
    def attach(message, text):
        message["Subject"] = "€ due"
        message.add_attachment(ON_A_PAGE[1](text), "application", "pdf", filename="12345.pdf")

    body, attached = pages("a.eml", mail(attach)[1]("rent"))
    assert (body.rows, attached.caption) == ([["Subject", "€ due"], ["Invoice\n"]], "12345.pdf: Page 1")
    assert Image.open(io.BytesIO(attached.draw())).size == (953, 1348)
