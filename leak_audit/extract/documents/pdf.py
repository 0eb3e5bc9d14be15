"""A PDF's pages and objects, in every revision that the file still holds."""

import logging
import re
from collections.abc import Iterator

from pypdf.errors import DependencyError, PyPdfError
from pypdfium2 import PdfiumError

from leak_audit.extract.documents.pdf_objects import read_objects
from leak_audit.extract.documents.pdf_pages import read_pages
from leak_audit.extract.piece import Piece, Unreadable, raw_runs

_MOST_REVISIONS = 20
_END = re.compile(rb"startxref\s+0*[1-9][0-9]*\s+%%EOF")  # The first end of a linearised file points nowhere.
_STREAM = re.compile(rb"stream\r?\n.*?endstream", re.DOTALL)
_NUMBERS = re.compile(rb"[-0-9. ]{4,}")

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file.


def read_pdf(data: bytes) -> Iterator[Piece]:
    # An attached PDF's ends lie inside a stream, and are not this file's.
    outside = _STREAM.sub(lambda stream: bytes(len(stream[0])), data)
    earlier = [end.end() for end in _END.finditer(outside)][:-1]
    if len(earlier) >= _MOST_REVISIONS:
        raise Unreadable(f"the PDF has more than {_MOST_REVISIONS} revisions")
    try:
        for number, revision in [(0, data), *((number, data[:end]) for number, end in enumerate(earlier, 1))]:
            prefix = f"revision {number}, " if number else ""
            objects = list(read_objects(revision, prefix))
            yield from read_pages(revision, prefix)
            yield from objects
    except (PyPdfError, DependencyError, PdfiumError, TypeError, AttributeError, AssertionError):
        raise Unreadable("the PDF is damaged, so it cannot be scanned") from None
    yield raw_runs(_NUMBERS.sub(b"\n", outside.replace(b"\0", b"")))
