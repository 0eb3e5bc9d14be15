"""Arranges pictures of documents: in a contact sheet, or as a pile on a desk."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFilter, ImageOps

from benchmarks.full_close.gallery.drawing import font

MOST_BYTES = 400_000
_GAP, _CAPTION = 24, 40
_TALLEST = 1.42  # Of a cell's width: that of A4.
_DESK, _DESK_COLOUR = (1600, 900), "#27445c"
_SETTLED = 100_000  # A palette is refined until fewer pixels than this change their colour.
_FINER = 2  # The desk is drawn larger, so that tilted print stays sharp.


@dataclass(frozen=True)
class Captioned:
    name: str
    caption: str
    picture: Image.Image


@dataclass(frozen=True)
class Laid:
    picture: Image.Image
    width: int
    middle: tuple[int, int]
    tilt: float


def contact_sheet(samples: Iterable[Captioned], columns: int, width: int) -> Image.Image:
    cells = [_cell(sample, width) for sample in samples]
    rows = [cells[first : first + columns] for first in range(0, len(cells), columns)]
    heights = [max(cell.height for cell in row) + _GAP for row in rows]
    sheet = Image.new("RGB", (columns * (width + _GAP) + _GAP, sum(heights) + _GAP), "#dde2e7")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.paste(cell, (_GAP + across * (width + _GAP), _GAP + sum(heights[:down])))
    return sheet


def _cell(sample: Captioned, width: int) -> Image.Image:
    picture = sample.picture.copy()
    picture.thumbnail((width, round(width * _TALLEST)), Image.Resampling.LANCZOS)
    cell = Image.new("RGB", (width, _CAPTION + picture.height), "#dde2e7")
    cell.paste(picture, (0, _CAPTION))
    draw, bold = ImageDraw.Draw(cell), font(24, is_bold=True)
    draw.text((0, 28), sample.name, "black", bold, anchor="ls")
    draw.text((bold.getlength(sample.name) + 12, 28), sample.caption, "black", font(21), anchor="ls")
    return cell


def desk(pile: Iterable[Laid]) -> Image.Image:
    top = Image.new("RGB", (_DESK[0] * _FINER, _DESK[1] * _FINER), _DESK_COLOUR)
    for laid in pile:
        paper = ImageOps.contain(laid.picture, (laid.width * _FINER, top.height), Image.Resampling.LANCZOS)
        paper = ImageOps.expand(paper.convert("RGBA"), 60, (255, 255, 255, 0))
        paper = paper.rotate(laid.tilt, Image.Resampling.BICUBIC, expand=True)
        x, y = (middle * _FINER - side // 2 for middle, side in zip(laid.middle, paper.size, strict=True))
        shadow = paper.getchannel("A").filter(ImageFilter.GaussianBlur(14)).point(lambda level: level // 2)
        top.paste("black", (x + 2, y + 8), shadow)
        top.paste(paper, (x, y), paper)
    return top.resize(_DESK, Image.Resampling.LANCZOS)


def png(picture: Image.Image) -> bytes:
    """In as many colours as its size allows."""
    for colours in (256, 128, 64, 48, 32, 24, 16):
        file = io.BytesIO()
        picture.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=_SETTLED).save(file, "PNG", optimize=True)
        if file.tell() < MOST_BYTES:
            return file.getvalue()
    raise ValueError("This picture is too large. Show fewer documents in it.")
