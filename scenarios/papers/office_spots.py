"""Positions in a workbook, a Word file and a mail. Rows, columns, paragraphs and characters count from 0."""

from dataclasses import dataclass

from scenarios.papers.places import Place, Spot

Stretch = tuple[int, int]  # From one character up to another. Struck and deleted characters count too.


@dataclass(frozen=True)
class NumberCell(Spot):
    """A number or a date."""

    row: int
    column: int
    code_beside: bool = False  # The next cell names the currency. Otherwise the number format does, if any.


@dataclass(frozen=True)
class InCell(Spot):
    row: int
    column: int
    stretch: Stretch
    has_comment: bool = False  # The cell has a comment, which corrects another of its values.


@dataclass(frozen=True)
class InComment(Spot):
    row: int
    column: int
    stretch: Stretch


@dataclass(frozen=True)
class InParagraph(Spot):
    """Of a Word file or a mail. A table's cells count as paragraphs, and a mail in plain text is all one."""

    paragraph: int
    stretch: Stretch


@dataclass(frozen=True)
class InFootnote(Spot):
    footnote: int  # Its id.
    stretch: Stretch


@dataclass(frozen=True)
class TickedOption(Spot):
    """The one of these paragraphs whose box is ticked."""

    first: int
    count: int


@dataclass(frozen=True)
class NumberedOption(Spot):
    """The item of an automatically numbered list whose number a sentence names."""

    first: int  # The list's first paragraph.
    named: InParagraph


@dataclass(frozen=True)
class InSubject(Spot):
    stretch: Stretch


@dataclass(frozen=True)
class DateSent(Spot):
    pass


@dataclass(frozen=True)
class InAttachment(Spot):
    name: str
    place: Place
