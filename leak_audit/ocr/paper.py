"""Readies a scan or a photograph for Tesseract. Noise and skew spoil its regions, so it is read whole."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageOps

from leak_audit.ocr.regions import Pixels, layers

_SMALLEST, _SMALL, _LARGEST = 12, 700, 2400  # Pixels. A small picture, such as a stamp, is read at twice its size.
_FAINTEST = 24  # Of 255, between ink and paper.
_GRAIN, _GROUND_GRAINS = 10, 9  # The ground is the median of a square that is wider than a letter.
_SKEWS = range(-24, 25, 2)  # Degrees. Tesseract itself puts up with the little that a sheet in a scanner has.
_LEAST_SKEW, _CLEARLY_BETTER = 3, 1.2
_FLAT_SHADES, _FLAT_SHARE = 4, 0.75


def is_filed(path: str) -> bool:
    """Whether a picture lies among a task's documents. A clean one would otherwise pass for a screenshot."""
    return "files" in path.split("/")[:-1]


def is_screenshot(image: Image.Image) -> bool:
    """Most of a screen is in a few exact shades."""
    counts = sorted(image.convert("L").histogram())
    return sum(counts[-_FLAT_SHADES:]) >= _FLAT_SHARE * image.width * image.height


def pages(image: Image.Image) -> Iterator[Pixels]:
    """Each layer that shows anything, as dark on light and level."""
    for layer in layers(image):
        darkest, lightest = np.min(pixels := np.asarray(layer)), np.max(pixels)
        if min(layer.size) < _SMALLEST or lightest - darkest < _FAINTEST:
            continue
        page = _dark_on_light(layer)
        scale = 2 if max(page.size) < _SMALL else min(1, _LARGEST / max(page.size))
        if scale != 1:
            page = ImageOps.scale(page, scale)
        if abs(skew := _skew(page)) >= _LEAST_SKEW:
            page = page.rotate(skew, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        yield np.asarray(page)


def _dark_on_light(page: Image.Image) -> Image.Image:
    """Measured from the ground around it, so that text on a letterhead's dark band reads like any other."""
    ground = page.reduce(_GRAIN).filter(ImageFilter.MedianFilter(_GROUND_GRAINS))
    distance = ImageChops.difference(page, ground.resize(page.size, Image.Resampling.NEAREST))
    return ImageOps.invert(ImageOps.autocontrast(distance))


def _skew(page: Image.Image) -> int:
    """The turn that gathers the ink into the sharpest rows."""
    small = ImageOps.contain(page, (400, 400), Image.Resampling.BOX)
    ink = np.asarray(small.filter(ImageFilter.BoxBlur(4))).astype(int) - np.asarray(small)
    rows, columns = np.nonzero(ink > _FAINTEST // 2)
    if not len(rows):
        return 0

    def sharpness(degrees: int) -> float:
        heights = rows * np.cos(np.radians(degrees)) - columns * np.sin(np.radians(degrees))
        return float(np.square(np.bincount(np.rint(heights - heights.min()).astype(int))).sum())

    best = max(_SKEWS, key=sharpness)
    return best if sharpness(best) > _CLEARLY_BETTER * sharpness(0) else 0
