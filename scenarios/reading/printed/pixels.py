"""Judges whether a region of a page can be read by eye."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scenarios.papers.places import Illegible
from scenarios.papers.printed_spots import Region

_CONTRAST = 60  # Grey levels between ink and its ground.
_MOST_INK = 0.62  # The share of a region that even bold, struck type stays under.
_WIDEST_END = 0.5  # Blank at either end of a line, in heights of the region.
_WIDEST_GAP = 0.55  # Blank between two letters.
_WIDEST_SPACE = 1.35  # Blank between two words. A monospaced font comes close.
_LEAST_REACH = 0.4  # The share of a region's rows that hold ink.
_LEAST_MARK = 0.08  # The share of a target that a tick or a loop darkens.


@dataclass(frozen=True)
class Sheet:
    pixels: NDArray[np.uint8]  # Grey.
    scale: float  # Pixels to each unit of a region.
    least_height: float  # Of legible text, in those units.

    def check_legible(self, region: Region, said: str) -> None:
        """Ink must run from one end of the region to the other, with no more gaps than the text has."""
        patch = self._patch(region)
        if region.bottom - region.top < self.least_height:
            raise Illegible("its text is too small")
        ink = np.abs(patch - np.median(self._patch(region, around=2))) > _CONTRAST
        if not said or not ink.any():
            raise Illegible("its place is blank, or too faint")
        height, width = ink.shape
        inked = np.flatnonzero(ink.any(axis=0))
        ends, gaps = max(inked[0], width - 1 - inked[-1]) / height, (np.diff(inked) - 1) / height
        breaks = sum(not letter.isalnum() or letter in "1il" for letter in said)
        if ends > _WIDEST_END or (gaps > _WIDEST_SPACE).any() or (gaps > _WIDEST_GAP).sum() > breaks:
            raise Illegible("part of its text is missing")
        if ink.any(axis=1).mean() < _LEAST_REACH:
            raise Illegible("its text is cut off")
        if _has_blot(ink):
            raise Illegible("its text is covered")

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
    """Whether some stretch as wide as it is high is darker than any letters are."""
    height, width = ink.shape
    stretch = min(height, width)
    shares = np.convolve(ink.mean(axis=0), np.ones(stretch) / stretch, "valid")
    return bool(shares.max() > _MOST_INK)
