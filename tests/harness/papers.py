"""Small files of each format, in which presentation carries meaning."""

import datetime
import io
from email.message import EmailMessage

import docx
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw
from reportlab.pdfgen.canvas import Canvas

W = nsdecls("w")


def pdf(*pages):
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    for line in pages:
        canvas.drawString(72, 720, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def picture(form="PNG", size=(300, 200)):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((20, 20), "Delivered 28 March, 70.00", fill="navy")
    image.save(file := io.BytesIO(), form)
    return file.getvalue()


def workbook():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet, style = book.add_worksheet("Meter"), book.add_format
        sheet.set_column("A:C", 18)
        sheet.merge_range("A1:C1", "Readings")
        sheet.write_datetime("A2", datetime.date(2024, 3, 31), style({"num_format": "dd.mm.yyyy"}))
        sheet.write("B2", 300.1, style({"num_format": '0.00 "USD"'}))
        sheet.write_comment("B2", "Read by hand", {"visible": True})
        sheet.write("A3", "Estimate", style({"font_strikeout": True}))
        sheet.write("B3", 90, style({"bg_color": "#FFFF00"}))
        sheet.write_rich_string("A4", "Rate ", style({"font_strikeout": True}), "12", " 14")
        sheet.write_formula("B4", "=SUM(B2:B3)", None, 390.1)
    return file.getvalue()


def word():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Varnwick Mutual"
    levels = [("decimal", "%1."), ("lowerLetter", "%1(%2)")]
    design = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for n, (form, label) in enumerate(levels)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{design}</w:abstractNum>'))
    list_id = numbering.add_num(90).numId
    for depth, words in [(0, "Cover"), (1, "Fire"), (1, "Theft"), (0, "Term"), (1, "It runs for ")]:
        paragraph = document.add_paragraph(words)
        number = f'<w:numPr {W}><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        paragraph._p.get_or_add_pPr().append(parse_xml(number))
    for xml in (
        f'<w:del {W} w:id="1" w:author="A"><w:r><w:delText>6</w:delText></w:r></w:del>',
        f'<w:ins {W} w:id="2" w:author="A"><w:r><w:t>12</w:t></w:r></w:ins>',
        f'<w:r {W}><w:t xml:space="preserve"> months.</w:t></w:r>',
        f'<w:r {W}><w:footnoteReference w:id="2"/></w:r>',
    ):
        paragraph._p.append(parse_xml(xml))
    kept, dropped = document.add_table(2, 2).rows
    kept.cells[0].text, dropped.cells[0].text, dropped.cells[1].text = "Premium", "Fee", "15.00"
    kept.cells[1].paragraphs[0].add_run("900.00").font.strike = True
    document.add_comment(kept.cells[1].paragraphs[0].add_run(" 1,200.00"), "Agreed")
    dropped._tr.get_or_add_trPr().append(parse_xml(f'<w:del {W} w:id="3" w:author="A"/>'))
    notes = (
        f'<w:footnotes {W}><w:footnote w:id="2"><w:p><w:r><w:t>From March.</w:t></w:r></w:p></w:footnote></w:footnotes>'
    )
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    part = docx.opc.part.Part(docx.opc.packuri.PackURI("/word/footnotes.xml"), kind, notes.encode())
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(file := io.BytesIO())
    return file.getvalue()


def mail(subject, plain, html=None, **attached):
    message = EmailMessage()
    message["From"], message["Subject"] = "accounts@supplier.example", subject
    message.set_content(plain)
    if html:
        message.add_alternative(html, subtype="html")
    for name, data in attached.items():
        message.add_attachment(data, maintype="application", subtype="pdf", filename=f"{name}.pdf")
    return bytes(message)
