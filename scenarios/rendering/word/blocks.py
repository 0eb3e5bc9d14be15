"""Writes each sort of block into a Word file."""

from collections.abc import Sequence

from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.table import CT_Row, CT_Tbl
from docx.shared import Emu

from scenarios.papers.document import Block, Choice, Clause, Fields, Paragraph, Row, Table
from scenarios.papers.office_spots import InParagraph, NumberedOption, TickedOption
from scenarios.papers.text import Span, Text
from scenarios.rendering import tables
from scenarios.rendering.runs import joined, places_of, runs_of
from scenarios.rendering.word.paragraphs import Writer

_TICKED, _EMPTY = "☒", "☐"
_OPTIONS_LIST = 1  # In parts/numbering.xml.
_WIDEST = 36  # Characters. A longer cell wraps.


def add_block(writer: Writer, block: Block) -> None:
    match block:
        case Paragraph():
            writer.add("Body", block.text)
        case Clause():
            writer.add("Clause", block.heading)
            writer.add("Terms", block.text)
        case Fields():
            _add_fields(writer, block)
        case Table():
            _add_table(writer, block)
        case Choice(way="ticked_box"):
            _add_boxes(writer, block)
        case Choice(way="clause_number"):
            _add_numbered_options(writer, block)
        case Choice():
            writer.add("Body", writer.voice.labelled(block.label, block.chosen))
        case _:
            raise ValueError("A bill cannot be a Word file. Render it as a PDF or a picture.")


def new_table(writer: Writer, style: str, rows: int, shares: Sequence[int]) -> list[CT_Row]:
    """As wide as the text, with columns in proportion to `shares`."""
    page = writer.file.sections[0]
    room = (page.page_width or 0) - 2 * (page.left_margin or 0)
    table = CT_Tbl.new_tbl(rows, len(shares), Emu(room))
    writer.file.element.body.sectPr.addprevious(table)
    table.tblStyle_val = style
    table.tblPr.autofit = False
    table.tblPr.alignment = WD_TABLE_ALIGNMENT.CENTER
    widths = [Emu(room * share // sum(shares)) for share in shares]
    for column, width in zip(table.tblGrid.gridCol_lst, widths, strict=True):
        column.w = width
    for row in table.tr_lst:
        row.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for cell, width in zip(row.tc_lst, widths, strict=True):
            cell.width = width
    return table.tr_lst


def _add_fields(writer: Writer, fields: Fields) -> None:
    if not fields.pairs:
        return
    for row, (label, value) in zip(new_table(writer, "Plain", len(fields.pairs), (2, 3)), fields.pairs, strict=True):
        writer.fill(row.tc_lst[0].p_lst[0], "Cell", label, bold=True)
        writer.fill(row.tc_lst[1].p_lst[0], "Cell", value)
    writer.add("Gap")


def _add_table(writer: Writer, table: Table) -> None:
    if table.caption:
        writer.add("Caption", table.caption)
    headings, totals = Row(table.headings), Row(tables.totals_row(table, writer.voice))
    rows = [row for row in (headings, *table.rows, totals) if row.cells]
    cells = [tables.padded(row.cells, table) for row in rows]
    styles = ["Figure" if tables.holds_figures(table, at) else "Cell" for at in range(tables.width(table))]
    shares = [_share(writer, column) for column in zip(*cells, strict=True)]
    for element, row, texts in zip(new_table(writer, "Ruled", len(rows), shares), rows, cells, strict=True):
        if row is headings:
            element.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        if row.voided == "tracked_deletion":
            element.get_or_add_trPr().append(writer.tracked("w:del"))
        for cell, style, said in zip(element.tc_lst, styles, texts, strict=True):
            writer.fill(cell.p_lst[0], style, said, bold=row is headings or row is totals, voided=row.voided)
    writer.add("Gap")


def _share(writer: Writer, column: Sequence[Text]) -> int:
    """A heading may wrap between its words."""
    heading, *entries = (joined(runs_of(said, writer.voice.spelling)) for said in column)
    return min(max(map(len, (*heading.split(" "), *entries))), _WIDEST) + 4


def _add_boxes(writer: Writer, choice: Choice) -> None:
    options = choice.chosen.options or {}
    writer.add("Lead", writer.voice.labelled(choice.label))
    writer.places += places_of(choice.chosen, TickedOption(writer.paragraphs, len(options)))
    for name, words in options.items():
        writer.add("Box", f"{_TICKED if name == choice.chosen.value else _EMPTY} {words}")


def _add_numbered_options(writer: Writer, choice: Choice) -> None:
    """The file holds none of the options' numbers: the program that opens it counts them."""
    options = choice.chosen.options or {}
    numbering = writer.file.part.numbering_part.element.add_num(_OPTIONS_LIST)
    numbering.add_lvlOverride(0).add_startOverride(1)
    writer.add("Lead", writer.voice.labelled(choice.label))
    first = writer.paragraphs
    for words in options.values():
        listed = writer.add("Option", words).get_or_add_pPr().get_or_add_numPr()
        listed.append(OxmlElement("w:numId", {qn("w:val"): str(numbering.numId)}))
    number = Span(str(list(options).index(str(choice.chosen.value)) + 1), "code")
    sentence = writer.voice.say("option_applies", number=number)
    start = len(writer.voice.spelling.plain(sentence[: sentence.index(number)]))
    named = InParagraph(writer.paragraphs, (start, start + len(str(number.value))))
    writer.add("Body", sentence)
    writer.places += places_of(choice.chosen, NumberedOption(first, named))
