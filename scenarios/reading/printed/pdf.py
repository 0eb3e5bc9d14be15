"""The text and the look of a PDF's pages."""

from typing import Any

from scenarios.papers.places import Illegible
from scenarios.papers.printed_spots import Region
from scenarios.reading.printed.pixels import Sheet

_SCALE = 130 / 72  # Pixels to the point.
_LEAST_HEIGHT = 5.5  # Points.
_INSET = 0.14  # Of a region's height. A neighbour's letter may lean this far into it.


class PdfPages:
    """Each page is drawn and its text is loaded once, and only if asked for."""

    def __init__(self, opened: Any) -> None:
        self._opened = opened
        self._pages: dict[int, Any] = {}
        self._texts: dict[int, Any] = {}
        self._sheets: dict[int, Sheet] = {}

    def sheet(self, page: int) -> Sheet:
        if page not in self._sheets:
            pixels = self._page(page).render(_SCALE).to_numpy()[:, :, 1]  # Green is nearest to brightness.
            self._sheets[page] = Sheet(pixels, _SCALE, _LEAST_HEIGHT)
        return self._sheets[page]

    def text(self, region: Region) -> str:
        page = self._page(region.page)
        if region.page not in self._texts:
            self._texts[region.page] = page.get_textpage()
        height, inset = page.get_height(), _INSET * (region.bottom - region.top)
        edges = region.left + inset, height - region.bottom + inset, region.right - inset, height - region.top - inset
        return " ".join(self._texts[region.page].get_text_bounded(*edges).split())

    def _page(self, number: int) -> Any:
        if not 0 <= number < len(self._opened):
            raise Illegible("its page is missing")
        if number not in self._pages:
            self._pages[number] = self._opened[number]
        return self._pages[number]
