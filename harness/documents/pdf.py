"""A PDF's text layer, and its pages as pictures."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2
from PIL.Image import Image

_PDFIUM = threading.Lock()  # It is not safe in two threads at once, even on different files.
_SCALE = 2  # 144 dots to the inch.
_NO_TEXT = "[This page has no text layer. view_page shows it.]"


def text(data: bytes) -> str:
    with _opened(data) as document:
        layers = [page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip() for page in document]
    return "\n\n".join(f"## Page {number}\n{layer or _NO_TEXT}" for number, layer in enumerate(layers, 1))


def page_count(data: bytes) -> int:
    with _opened(data) as document:
        return len(document)


def picture(data: bytes, page: int, longest_side: int) -> Image:
    with _opened(data) as document:
        sheet = document[page - 1]
        with closing(sheet.render(scale=min(_SCALE, longest_side / max(sheet.get_size())))) as bitmap:
            drawn: Image = bitmap.to_pil().copy()
    return drawn


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
        document.init_forms()
        yield document
