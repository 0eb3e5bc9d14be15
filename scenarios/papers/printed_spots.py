"""Positions in a PDF or a picture."""

from dataclasses import dataclass

from scenarios.papers.places import Spot


@dataclass(frozen=True)
class Region:
    """From the page's top left corner: in points in a PDF, and in pixels in a picture."""

    page: int  # From 0.
    left: float
    top: float
    right: float
    bottom: float
    letters: tuple[tuple[float, float], ...] = ()  # Where each letter or digit begins and ends, as shares of the width.


@dataclass(frozen=True)
class Typed(Spot):
    """Text in a PDF's text layer, with one region for each line."""

    regions: tuple[Region, ...]


@dataclass(frozen=True)
class Pictured(Spot):
    """Text that is only pixels. A reader can tell that it is legible, and takes the renderer's word for what it is."""

    regions: tuple[Region, ...]
    lines: tuple[str, ...]  # What each region is claimed to say.


@dataclass(frozen=True)
class Option:
    target: Region  # It is blank unless the option is ticked or circled.
    label: Typed | Pictured


@dataclass(frozen=True)
class Selected(Spot):
    """Printed options, of which a pen has marked one."""

    options: tuple[Option, ...]
