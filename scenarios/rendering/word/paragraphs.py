"""Writes text into a Word file's paragraphs, with its amendments, and notes the places of its facts."""

from dataclasses import dataclass, field
from functools import partial

from docx.document import Document as WordFile
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.text.paragraph import CT_P
from docx.oxml.text.run import CT_R
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.text.run import Run as WordRun

from scenarios.papers.office_spots import InFootnote, InParagraph
from scenarios.papers.places import Place
from scenarios.papers.text import Span, Textual, Voiding, text
from scenarios.rendering.runs import Run, joined, places_in, runs_of
from scenarios.rendering.voice import Voice, signatory


@dataclass
class Writer:
    """Paragraphs must be filled in the order in which they stand, since a place names one by its number."""

    file: WordFile
    voice: Voice
    written_on: str  # In ISO form.
    places: list[Place] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)
    paragraphs: int = 0
    changes: int = 0

    def add(self, style: str, *said: Textual) -> CT_P:
        paragraph: CT_P = self.file.element.body.add_p()
        self.fill(paragraph, style, *said)
        return paragraph

    def fill(
        self, paragraph: CT_P, style: str, *said: Textual, bold: bool = False, voided: Voiding | None = None
    ) -> None:
        paragraph.style = style
        runs = runs_of(text(*said), self.voice.spelling)
        for run in runs:
            self._add_run(paragraph, run, bold, voided)
        self.places += places_in(runs, partial(InParagraph, self.paragraphs))
        self.paragraphs += 1

    def tracked(self, tag: str) -> BaseOxmlElement:
        """An empty record of an insertion or a deletion."""
        self.changes += 1
        author, date = signatory(self.voice.issuer), f"{self.written_on}T09:00:00Z"
        return OxmlElement(tag, {qn("w:id"): str(self.changes), qn("w:author"): author, qn("w:date"): date})  # type: ignore[return-value]

    def _add_run(self, paragraph: CT_P, run: Run, bold: bool, voided: Voiding | None) -> None:
        element = paragraph.add_r()
        _set_text(element, run.text)
        cancelled = run.cancels.way if run.cancels else voided
        if bold:
            WordRun(element, self.file).bold = True
        if cancelled in ("struck_text", "struck_row"):
            WordRun(element, self.file).font.strike = True
        elif cancelled in ("tracked_change", "tracked_deletion"):
            for piece in element.iter(qn("w:t")):
                piece.tag = qn("w:delText")
            self._track(paragraph, element, "w:del")
        elif run.cancels:
            self._add_footnote(paragraph, run.cancels)
        elif run.shows and run.shows.way == "tracked_change":
            self._track(paragraph, element, "w:ins")

    def _track(self, paragraph: CT_P, run: CT_R, tag: str) -> None:
        change = self.tracked(tag)
        change.append(run)
        paragraph.append(change)

    def _add_footnote(self, paragraph: CT_P, amended: Span) -> None:
        runs = runs_of(text(" ", self.voice.correction(amended)), self.voice.spelling)
        self.footnotes.append(joined(runs))
        self.places += places_in(runs, partial(InFootnote, len(self.footnotes)))
        mark = paragraph.add_r()
        mark.style = "FootnoteReference"
        mark.append(OxmlElement("w:footnoteReference", {qn("w:id"): str(len(self.footnotes))}))


def _set_text(run: CT_R, said: str) -> None:
    """python-docx's own setter goes through the text letter by letter."""
    for index, line in enumerate(said.split("\n")):
        if index:
            run.add_br()
        run.add_t(line)
