"""A mail's body as plain text or as HTML, with the places of its facts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from scenarios.papers.office_spots import InParagraph
from scenarios.papers.places import Place
from scenarios.rendering.mail.passages import Grid, Passage
from scenarios.rendering.runs import Run, joined, places_in

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, auto_reload=False
)
_LONG_LINE = re.compile(r"(?=.{77})(.{1,76}) ")
_GUTTER = "   "


def as_html(messages: list[list[Passage]], font: str) -> tuple[str, list[Place]]:
    paragraphs = [
        runs
        for passage in chain(*messages)
        for runs in (chain(*passage.rows) if isinstance(passage, Grid) else [passage])
    ]
    places = [place for at, runs in enumerate(paragraphs) for place in places_in(runs, partial(InParagraph, at))]
    return _TEMPLATES.get_template("body.html").render(messages=messages, font=font), places


def as_plain(messages: list[list[Passage]]) -> tuple[str, list[Place]]:
    runs: list[Run] = []
    for passage in chain(*messages):
        runs += _aligned(passage) if isinstance(passage, Grid) else [*_wrapped(passage), Run("\n")]
        runs.append(Run("\n"))
    return joined(runs[:-1]), list(places_in(runs, partial(InParagraph, 0)))


def _wrapped(runs: list[Run]) -> Iterator[Run]:
    """Each line break takes the place of a space, so every run keeps its length."""
    rest = _LONG_LINE.sub("\\1\n", joined(runs))
    for run in runs:
        yield replace(run, text=rest[: len(run.text)])
        rest = rest[len(run.text) :]


def _aligned(grid: Grid) -> Iterator[Run]:
    widths = [max(len(joined(cell)) for cell in column) for column in zip(*grid.rows, strict=True)]
    for index, row in enumerate(grid.rows):
        if (grid.has_headings and index == 1) or (grid.has_totals and index == len(grid.rows) - 1):
            yield Run(_GUTTER.join("-" * width for width in widths) + "\n")
        gap = ""
        for cell, width, is_right in zip(row, widths, grid.flush_right, strict=True):
            spare = " " * (width - len(joined(cell)))
            yield from (Run(gap + (spare if is_right else "")), *cell)
            gap = ("" if is_right else spare) + _GUTTER
        yield Run("\n")
