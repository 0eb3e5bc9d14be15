"""What a PDF's pages draw: their text, visible or not, and as a picture whatever may be letters and is no text."""

import ctypes
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as c

from leak_audit.extract.images import MAX_PIXELS
from leak_audit.extract.piece import Picture, Piece, Texts, Unreadable, run_on

_LOCK = threading.RLock()  # PDFium is not safe in threads, and the desk has several.
_SCALE = 2
# A box has five segments and a circle 13. The outline of a letter has more, and a name has several letters.
_LETTER_SEGMENTS, _NAME_SEGMENTS = 20, 150
_BETWEEN_FIGURES = re.compile(r"(?<=[0-9]) (?=[-(0-9])")


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    with _LOCK, closing(pdfium.PdfDocument(data)) as document:
        yield document


def rendered(page: Any, scale: float) -> Any:
    """A Pillow image."""
    if page.get_width() * page.get_height() * scale**2 > MAX_PIXELS:
        raise Unreadable(f"a page is over the limit of {MAX_PIXELS:,} pixels")
    with closing(page.render(scale)) as bitmap:
        return bitmap.to_pil().copy()


def page_text(page: Any) -> str:
    """With a bar between neighbouring cells' figures, which would otherwise read as one long number."""
    with closing(page.get_textpage()) as letters:

        def parted(space: re.Match[str]) -> str:
            index = c.FPDFText_GetCharIndexFromTextIndex(letters, space.start())
            return " | " if c.FPDFText_IsGenerated(letters, index) == 1 else " "

        return _BETWEEN_FIGURES.sub(parted, letters.get_text_range()).replace("\ufffe", "-\n")


def read_pages(data: bytes, prefix: str) -> list[Piece]:
    pieces: list[Piece] = []
    with opened(data) as document:
        for number, page in enumerate(document, 1):
            pieces.append(Texts(run_on(page_text(page)), f"{prefix}page {number}", "document"))
            if _draws_letters(page):
                for drawn in page.get_objects([c.FPDF_PAGEOBJ_TEXT, c.FPDF_PAGEOBJ_IMAGE]):
                    c.FPDFPageObj_SetIsActive(drawn, False)  # These are read on their own.
                pieces.append(Picture(rendered(page, _SCALE), f"{prefix}page {number}", is_paper=True))
            page.close()
    return pieces


def _draws_letters(page: Any) -> bool:
    return sum(_outlines(page, c.FPDFPage_CountObjects, c.FPDFPage_GetObject)) >= _NAME_SEGMENTS


def _outlines(holder: Any, count: Any, get: Any) -> Iterator[int]:
    """The number of segments in each filled shape that could be a letter."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    for drawn in (get(holder, index) for index in range(count(holder))):
        if (segments := c.FPDFPath_CountSegments(drawn)) >= _LETTER_SEGMENTS:
            c.FPDFPath_GetDrawMode(drawn, fill, stroke)
            yield segments if fill.value else 0
        elif segments < 0 and c.FPDFPageObj_GetType(drawn) == c.FPDF_PAGEOBJ_FORM:
            yield from _outlines(drawn, c.FPDFFormObj_CountObjects, c.FPDFFormObj_GetObject)
