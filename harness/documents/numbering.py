"""A Word document's automatic numbers, which its text does not hold."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
_ROMAN |= {"iv": 4, "i": 1}


def setting(element: Element | None, path: str) -> str | None:
    """The `val` of the element at this path of Word's own tags, such as `pPr/pStyle`. A bare switch gives `1`."""
    found = None if element is None else element.find("/".join(W + tag for tag in path.split("/")))
    return None if found is None else found.get(f"{W}val", "1")


class Numbering:
    """Counts the paragraphs of each list, in reading order."""

    def __init__(self, definitions: Element) -> None:
        self._lists = {each.get(f"{W}numId"): each for each in definitions.findall(f"{W}num")}
        self._designs = {each.get(f"{W}abstractNumId"): each for each in definitions.findall(f"{W}abstractNum")}
        self._counts = defaultdict[str | None, dict[int, int]](dict)  # Lists of one design count on together.
        self._begun: set[tuple[str | None, int]] = set()

    def next_label(self, list_id: str | None, depth: int) -> str:
        if list_id not in self._lists:
            return ""
        counts = self._counts[setting(self._lists[list_id], "abstractNumId")]
        restart = setting(self._override(list_id, depth), "startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts.get(depth, self._start(list_id, depth) - 1) + 1
        self._begun.add((list_id, depth))
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]

        def spelled(slot: re.Match[str]) -> str:
            at = int(slot[1]) - 1
            return _spelled(counts.get(at, self._start(list_id, at)), setting(self._level(list_id, at), "numFmt") or "")

        level = self._level(list_id, depth)
        return (
            "-" if setting(level, "numFmt") == "bullet" else re.sub(r"%(\d)", spelled, setting(level, "lvlText") or "")
        )

    def _override(self, list_id: str | None, depth: int) -> Element | None:
        return self._lists[list_id].find(f"{W}lvlOverride[@{W}ilvl='{depth}']")

    def _level(self, list_id: str | None, depth: int) -> Element | None:
        homes = self._override(list_id, depth), self._designs.get(setting(self._lists[list_id], "abstractNumId"))
        levels = (level for home in homes if home is not None for level in home.findall(f"{W}lvl[@{W}ilvl='{depth}']"))
        return next(levels, None)

    def _start(self, list_id: str | None, depth: int) -> int:
        return int(setting(self._level(list_id, depth), "start") or 0)


def _spelled(number: int, style: str) -> str:
    letters = ""
    if style.endswith("Letter"):
        letters = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman"):
        for numeral, worth in _ROMAN.items():
            letters, number = letters + numeral * (number // worth), number % worth
    if letters:
        return letters.upper() if style.startswith("upper") else letters
    return f"{number:02}" if style == "decimalZero" else str(number)
