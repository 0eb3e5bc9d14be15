"""Cuts a picture into its separate runs of text. Screens repeat most of theirs, so each needs reading only once."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
_CONTRAST = 6  # Of 255, between neighbouring pixels.
_RULE = 96  # Pixels. A straight edge this long is a border, and no part of a letter.
_LINE_GAP, _WORD_GAP = 1, 14
_SMALLEST = 5


def regions(image: Image.Image) -> Iterator[Pixels]:
    """Each as dark letters on white. What transparency hides, and what it alone draws, are both included."""
    layers = [image.convert("RGBA").convert("L") if image.has_transparency_data else image.convert("L")]
    if image.has_transparency_data:
        layers.append(image.convert("RGBA").getchannel("A"))
    for layer in layers:
        pixels = np.asarray(layer)
        ink = _ink(pixels)
        for top, bottom, left, right in _cut(ink, 0, 0):
            region = pixels[top:bottom, max(left - 1, 0) : right + 1]
            if min(region.shape) >= _SMALLEST and (plain := _plain(region)) is not None:
                yield plain


def _ink(pixels: Pixels) -> Mask:
    """Where a pixel differs from the one to its left, less long upright borders. Level ones make no such edge."""
    edges = np.zeros(pixels.shape, bool)
    left, right = pixels[:, :-1], pixels[:, 1:]
    edges[:, 1:] = np.maximum(left, right) - np.minimum(left, right) > _CONTRAST
    for column in np.flatnonzero(np.count_nonzero(edges, axis=0) >= _RULE):
        for start, stop in _spans(edges[:, column], 1):
            if stop - start >= _RULE:
                edges[start:stop, column] = False
    return edges


def _spans(marked: Mask, gap: int) -> list[tuple[int, int]]:
    """The stretches of marks, parted wherever `gap` or more in a row are unmarked."""
    at = np.flatnonzero(marked)
    if not len(at):
        return []
    breaks = np.flatnonzero(at[1:] - at[:-1] > gap)
    return list(zip([int(at[0]), *at[breaks + 1].tolist()], [*(at[breaks] + 1).tolist(), int(at[-1]) + 1], strict=True))


def _cut(ink: Mask, top: int, left: int) -> Iterator[tuple[int, int, int, int]]:
    """Parts lines, then columns, then lines again, until nothing parts. A box is opened to reach what it holds."""
    for start, stop in _spans(np.asarray(ink.any(axis=1)), _LINE_GAP + 1):
        band = ink[start:stop]
        for first, last in _spans(np.asarray(band.any(axis=0)), max(_WORD_GAP, min(stop - start, 4 * _WORD_GAP))):
            part = band[:, first:last]
            if part.shape != ink.shape:
                yield from _cut(part, top + start, left + first)
            elif (inside := _unboxed(part)) is not None:
                yield from _cut(inside, top, left)
            else:
                yield top, top + stop, left, left + last


def _unboxed(ink: Mask) -> Mask | None:
    """Without the upright edges of a button or field, which are taller than all that stands between them."""
    height = len(ink)
    sides = np.count_nonzero(ink, axis=0) >= 0.7 * height
    if height < 16 or not sides.any():
        return None
    near = np.convolve(sides, np.ones(9), "full")[4:-4] > 0  # Rounded corners too.
    inside = ink & ~near
    margins = inside[:3].any() or inside[-3:].any()
    return inside if inside.any() and not margins else None


def _plain(region: Pixels) -> Pixels | None:
    """Measured from the commonest shade and stretched, so that faint and light-on-dark text read like any other."""
    distance = np.abs(region.astype(np.int16) - int(np.bincount(region.ravel()).argmax()))
    if not (most := int(distance.max())):
        return None
    return (255 - distance.astype(np.int32) * 255 // most).astype(np.uint8)
