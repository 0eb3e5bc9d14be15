"""Reads the text in pictures with Tesseract. A page or a region is read once, however many pictures show it."""

import hashlib
import io
import os
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, groupby, pairwise, repeat

import numpy as np
from PIL import Image

from leak_audit.cache import Cache
from leak_audit.extract.piece import Kind, Unreadable, run_on
from leak_audit.ocr.misreadings import without_misread_ids
from leak_audit.ocr.paper import is_screenshot, pages
from leak_audit.ocr.regions import Pixels, regions
from leak_audit.ocr.tesseract import Word, words_in
from leak_audit.ocr.tesseract import tesseract_version as tesseract_version

_SHEET_HEIGHT, _MARGIN, _SCALE = 2400, 10, 2  # Tesseract reads screen text better at twice its size.
_LARGEST_SIDE = 30_000  # Tesseract's own limit is a little above this.
_PAGES_AT_ONCE = 8  # Tesseract takes as long to start as to read a stamp.
_AS_A_COLUMN = ("--psm", "6", "--dpi", "192", "-c", "tessedit_do_invert=0")
_AS_PAGES = ("--psm", "11", "--dpi", "150")  # Text anywhere, also light on dark.
_SURE = 85  # Of 100.
_PAGE = "page "  # Opens the key of a page.


@dataclass(frozen=True)
class Readings(Cache):
    """A cache of what was read in English and in these `languages`, by Tesseract's names."""

    languages: tuple[str, ...] = ()


class Ocr:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._languages = ("-l", "+".join([*(cache.languages if isinstance(cache, Readings) else ()), "eng"]))
        self._waiting: dict[str, Pixels] = {}
        self.waiting_bytes = self.regions_read = 0

    def add(self, image: Image.Image, *, is_paper: bool = False) -> dict[Kind, list[str]]:
        """The keys of a picture's pages or regions. New ones wait for `read`. Half a line reads as noise does."""
        if not tesseract_version():
            raise Unreadable("a picture cannot be scanned without Tesseract; install it (Debian: tesseract-ocr)")
        if is_paper or not is_screenshot(image):
            return {"paper": [self._key(page, _PAGE) for page in pages(image)]}
        keys: dict[Kind, list[str]] = {"ocr": [], "raw": []}
        for region, is_cut in regions(image):
            keys["raw" if is_cut else "ocr"].append(self._key(region))
        return keys

    def read(self) -> None:
        waiting, cores = self._waiting, os.cpu_count() or 1
        self.regions_read += len(waiting)
        self._waiting, self.waiting_bytes = {}, 0
        whole = sorted((key for key in waiting if key.startswith(_PAGE)), key=lambda key: waiting[key].size)
        count = min(len(whole), cores * (1 + len(whole) // (cores * _PAGES_AT_ONCE)))
        bundles = [{key: waiting.pop(key) for key in whole[first::count]} for first in range(count)]
        with ThreadPoolExecutor(cores) as pool:
            of_pages = pool.map(_read_pages, bundles, repeat(self._languages))
            for texts in chain(of_pages, pool.map(_read, list(_sheets(waiting)), repeat(self._languages))):
                self._cache.add(texts)

    def text(self, key: str) -> str:
        text = self._cache.results[key]
        return text if key.startswith(_PAGE) else without_misread_ids(text)

    def _key(self, pixels: Pixels, prefix: str = "") -> str:
        key = prefix + hashlib.sha256(b"%d " % len(pixels) + pixels.tobytes()).hexdigest()[:32]
        if key not in self._cache.results and key not in self._waiting:
            self._waiting[key] = pixels
            self.waiting_bytes += pixels.size
        return key


def _read_pages(bundle: dict[str, Pixels], languages: tuple[str, ...]) -> dict[str, str]:
    first, *others = map(Image.fromarray, bundle.values())
    first.save(buffer := io.BytesIO(), "TIFF", save_all=True, append_images=others)
    lines, found = defaultdict(list), words_in(buffer.getvalue(), (*languages, *_AS_PAGES))
    for (page, _), words in groupby(found, lambda word: (word.page, word.line)):
        lines[page].append(_line(list(words)))
    return {key: "\n".join(run_on("\n".join(lines[page]))) for page, key in enumerate(bundle)}


def _line(words: list[Word]) -> str:
    """A bar parts cells. A doubtful word loses its capitals, so that only a known name is looked for in it."""
    gaps = [" | " if b.left - a.left - a.width > 2 * max(a.height, b.height) else " " for a, b in pairwise(words)]
    texts = (word.text if word.confidence >= _SURE else word.text.lower() for word in words)
    return "".join(gap + text for gap, text in zip(["", *gaps], texts, strict=True))


def _sheets(waiting: dict[str, Pixels]) -> Iterator[dict[str, Pixels]]:
    """Regions of like size go together, which suits Tesseract's guess at the height of a line."""
    sheet: dict[str, Pixels] = {}
    height = 0
    for key, region in sorted(waiting.items(), key=lambda item: item[1].shape):
        if sheet and (height + len(region) > _SHEET_HEIGHT or len(region) > 20 + 2 * len(next(iter(sheet.values())))):
            yield sheet
            sheet, height = {}, 0
        sheet[key] = region
        height += len(region) + _MARGIN
    if sheet:
        yield sheet


def _read(sheet: dict[str, Pixels], languages: tuple[str, ...]) -> dict[str, str]:
    """Lays the regions one under another, and gives each the words that Tesseract finds at its height."""
    tops = np.cumsum([_MARGIN, *(len(region) + _MARGIN for region in sheet.values())])
    page = np.full((tops[-1], max(region.shape[1] for region in sheet.values()) + 2 * _MARGIN), 255, np.uint8)
    for top, region in zip(tops, sheet.values(), strict=False):
        page[top : top + len(region), _MARGIN : _MARGIN + region.shape[1]] = region
    scale = min(_SCALE, _LARGEST_SIDE / max(page.shape))
    size = (max(1, int(page.shape[1] * scale)), max(1, int(page.shape[0] * scale)))
    Image.fromarray(page).resize(size, Image.Resampling.BICUBIC).save(buffer := io.BytesIO(), "PNG", compress_level=1)
    words = defaultdict(list)
    for word in words_in(buffer.getvalue(), (*languages, *_AS_A_COLUMN)):
        middle = (word.top + word.height / 2) / scale + _MARGIN / 2
        words[min(max(int(np.searchsorted(tops, middle)) - 1, 0), len(sheet) - 1)].append(word.text)
    return {key: " ".join(words[number]) for number, key in enumerate(sheet)}
