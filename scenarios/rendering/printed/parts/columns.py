"""The widths, alignment and sums of a table's columns."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import zip_longest

from scenarios.papers.document import Table
from scenarios.papers.text import Span, Text
from scenarios.rendering.printed.job import Job
from scenarios.rendering.printed.setting.boxes import LEFT, RIGHT
from scenarios.rendering.printed.setting.fonts import Type
from scenarios.rendering.printed.setting.lines import extent

_FIGURES = ("money", "number", "percent")
_SCALES = (1, 0.92, 0.84, 0.76, 0.68)  # Of the type, tried in turn until the columns fit.
_ROOM_TO_WRAP = 60  # Without it, prose would stand one word to a line.
_MOST_AIR = 26  # Spare room beyond this for each column goes to the widest column of words.


def total_row(job: Job, block: Table) -> list[Text]:
    """Voided rows do not count, and amounts in several currencies have no sum."""
    sums: dict[int, Text] = {}
    for column in block.totals:
        cells = (cell for row in block.rows if not row.voided for cell in row.cells[column : column + 1])
        figures = [span for cell in cells for span in cell if span.form in _FIGURES]
        units = {(span.form, span.currency and span.currency.value) for span in figures}
        if len(units) == 1:
            form, currency = units.pop()
            total = sum(span.value for span in figures if isinstance(span.value, int | Decimal))
            sums[column] = (Span(total, form, currency=Span(currency, "code") if currency else None),)
    if not sums:
        return []
    return [sums.get(column, () if column else job.say("total")) for column in range(max(sums) + 1)]


def fitted(
    job: Job, block: Table, totals: list[Text], width: float, padding: float, bare: bool
) -> tuple[Type, list[float], list[float]]:
    """The type, and each column's width and alignment."""
    columns = list(zip_longest(block.headings, totals, *(row.cells for row in block.rows), fillvalue=()))
    aligns = [RIGHT if _holds_figures(column[2:]) else LEFT for column in columns]
    room = width - padding * len(columns)
    for scale in _SCALES:
        letters = job.body.scaled(scale)
        least, most = zip(*(_extent(job, column, letters, bare) for column in columns), strict=True)
        if min(sum(least) + _ROOM_TO_WRAP, sum(most)) <= room:
            break
    return letters, [each + padding for each in _shared(room, least, most, aligns)], aligns


def _holds_figures(cells: Sequence[Text]) -> bool:
    """Most of its cells are a figure, with a unit at most."""
    filled = [cell for cell in cells if cell]
    figures = [cell for cell in filled if cell[0].form in _FIGURES and len(cell) <= 3]
    return 2 * len(figures) >= len(filled)


def _extent(job: Job, column: Sequence[Text], letters: Type, bare: bool) -> tuple[float, float]:
    extents = [extent(job, cell, letters.bold) for cell in column[:2]]
    extents += [extent(job, cell, letters, bare) for cell in column[2:]]
    return max(least for least, _ in extents), max(most for _, most in extents)


def _shared(room: float, least: Sequence[float], most: Sequence[float], aligns: list[float]) -> list[float]:
    if sum(least) >= room:
        return [each * room / sum(least) for each in least]
    widths, spare = list(least), room - sum(least)
    for done, column in enumerate(sorted(range(len(most)), key=lambda each: most[each] - least[each])):
        grant = min(most[column] - least[column], spare / (len(most) - done))  # Modest wants are met first.
        widths[column] += grant
        spare -= grant
    air = min(_MOST_AIR, spare / len(widths))
    widest = max(range(len(most)), key=lambda column: (aligns[column] == LEFT, most[column]))
    widths[widest] += spare - air * len(widths)
    return [each + air for each in widths]
