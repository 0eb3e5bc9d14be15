"""Judges whether a region of a page can be read by eye."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scenarios.papers.places import Illegible
from scenarios.papers.printed_spots import Region

_CONTRAST = 60  # Grey levels between ink and its ground.
_MOST_INK = 0.85  # The share of a stretch that even bold, struck type stays under.
_LEAST_REACH = 0.25  # The share of a region's rows in which even a small letter has ink. A rule has less.
_CORE = 0.42  # The width of a letter's middle, in heights of the region. Neighbours may lean into the rest.
_LEAST_MARK = 0.08  # The share of a target that a tick or a loop darkens.


@dataclass(frozen=True)
class Sheet:
    pixels: NDArray[np.uint8]  # Grey.
    scale: float  # Pixels to each unit of a region.
    least_height: float  # Of legible text, in those units.

    def check_legible(self, region: Region) -> None:
        """Each of its letters must have ink of its own."""
        patch = self._patch(region)
        if region.bottom - region.top < self.least_height:
            raise Illegible("its text is too small")
        ink = np.abs(patch - np.median(self._patch(region, around=2))) > _CONTRAST
        if not ink.any():
            raise Illegible("its place is blank, or too faint")
        if _has_blot(ink):
            raise Illegible("its text is covered")
        height, width = ink.shape
        for begins, ends in region.letters:
            lean = max(0, (ends - begins) * width - _CORE * height) / 2
            first, last = int(begins * width + lean), int(ends * width - lean)
            if ink[:, first : last + 1].any(axis=1).mean() < _LEAST_REACH:
                raise Illegible("part of its text is missing")

    def is_marked(self, target: Region) -> bool:
        paper = np.percentile(self._patch(target, around=8), 80)
        return bool((paper - self._patch(target) > _CONTRAST).mean() > _LEAST_MARK)

    def _patch(self, region: Region, around: int = 0) -> NDArray[np.int16]:
        edges = region.left, region.top, region.right, region.bottom
        left, top, right, bottom = (round(edge * self.scale) for edge in edges)
        height, width = self.pixels.shape
        if not (0 <= left < right <= width and 0 <= top < bottom <= height):
            raise Illegible("its place is not wholly on the page")
        rows, columns = slice(max(0, top - around), bottom + around), slice(max(0, left - around), right + around)
        return self.pixels[rows, columns].astype(np.int16)


def _has_blot(ink: NDArray[np.bool_]) -> bool:
    """Whether some stretch as wide as a digit is darker than any letters are."""
    height, width = ink.shape
    stretch = min(height // 2, width)
    shares = np.convolve(ink.mean(axis=0), np.ones(stretch) / stretch, "valid")
    return bool(shares.max() > _MOST_INK)
