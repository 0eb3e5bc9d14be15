"""Reads the text in pictures with Tesseract. A region is read once, however many pictures show it."""

import hashlib
import io
import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from leak_audit.cache import Cache
from leak_audit.extract.piece import Kind, Unreadable
from leak_audit.ocr.misreadings import without_misread_ids
from leak_audit.ocr.regions import Pixels, regions

_SHEET_HEIGHT, _MARGIN, _SCALE = 2400, 10, 2  # Tesseract reads screen text better at twice its size.
_LARGEST_SIDE = 30_000  # Tesseract's own limit is a little above this.
_SECONDS = 300


def tesseract_version() -> str:
    """Changes when Tesseract does, and is empty without it."""
    program = shutil.which("tesseract")
    return f"{program} {Path(program).stat().st_mtime_ns}" if program else ""


class Ocr:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._waiting: dict[str, Pixels] = {}
        self.waiting_bytes = self.regions_read = 0

    def add(self, image: Image.Image) -> dict[Kind, list[str]]:
        """The keys of a picture's regions. Those that are new wait for `read`. Half a line reads as noise does."""
        if not tesseract_version():
            raise Unreadable("a picture cannot be scanned without Tesseract; install it (Debian: tesseract-ocr)")
        keys: dict[Kind, list[str]] = {"ocr": [], "raw": []}
        for region, is_cut in regions(image):
            key = hashlib.sha256(b"%d " % len(region) + region.tobytes()).hexdigest()[:32]
            keys["raw" if is_cut else "ocr"].append(key)
            if key not in self._cache.results and key not in self._waiting:
                self._waiting[key] = region
                self.waiting_bytes += region.size
        return keys

    def read(self) -> None:
        sheets = list(_sheets(self._waiting))
        self.regions_read += len(self._waiting)
        self._waiting, self.waiting_bytes = {}, 0
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for texts in pool.map(_read, sheets):
                self._cache.add(texts)

    def text(self, key: str) -> str:
        return without_misread_ids(self._cache.results[key])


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


def _read(sheet: dict[str, Pixels]) -> dict[str, str]:
    """Lays the regions one under another, and gives each the words that Tesseract finds at its height."""
    tops = np.cumsum([_MARGIN, *(len(region) + _MARGIN for region in sheet.values())])
    page = np.full((tops[-1], max(region.shape[1] for region in sheet.values()) + 2 * _MARGIN), 255, np.uint8)
    for top, region in zip(tops, sheet.values(), strict=False):
        page[top : top + len(region), _MARGIN : _MARGIN + region.shape[1]] = region
    scale = min(_SCALE, _LARGEST_SIDE / max(page.shape))
    size = (max(1, int(page.shape[1] * scale)), max(1, int(page.shape[0] * scale)))
    Image.fromarray(page).resize(size, Image.Resampling.BICUBIC).save(buffer := io.BytesIO(), "PNG", compress_level=1)
    try:
        table = subprocess.run(
            ["tesseract", "stdin", "stdout", "--psm", "6", "--dpi", "192", "-c", "tessedit_do_invert=0", "tsv"],
            input=buffer.getvalue(),
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            capture_output=True,
            check=True,
            timeout=_SECONDS,
        ).stdout.decode()
    except (OSError, subprocess.SubprocessError):
        raise Unreadable("Tesseract failed on a picture; check that its English data is installed") from None
    if not table.startswith("level\t"):
        raise Unreadable("Tesseract gave no table of words; check that its `tsv` configuration is installed")
    words = defaultdict(list)
    for *_, top, _, height, _, word in (line.split("\t") for line in table.split("\n")[1:] if line.startswith("5\t")):
        middle = (int(top) + int(height) / 2) / scale + _MARGIN / 2
        words[min(max(int(np.searchsorted(tops, middle)) - 1, 0), len(sheet) - 1)].append(word)
    return {key: " ".join(words[number]) for number, key in enumerate(sheet)}
