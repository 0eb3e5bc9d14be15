"""A Word document as text, with its clause numbers, tracked changes, footnotes and comments where they stand.

python-docx leaves all of those out of a paragraph's text, so this reads the XML.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from harness.documents.marks import STRUCK, Run, marked
from harness.documents.numbering import Numbering, W, setting

_CHANGES = {"ins": "inserted", "moveTo": "inserted", "del": "deleted", "moveFrom": "deleted"}
_LOOKS = {"strike": STRUCK, "dstrike": STRUCK, "vanish": "hidden", "highlight": "highlighted"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "drawing": "[picture]"}
_NOTES = ("footnote", "endnote", "comment")
_OFF = (None, "0", "false", "none")


def text(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = (found for name in sorted(archive.namelist()) if (found := re.fullmatch(r"word/(\w+)\.xml", name)))
        parts = {found[1]: fromstring(archive.read(found[0])) for found in names}
    reader = _Reader(parts)
    lines = [*reader.lines(parts["document"])]
    for name, part in parts.items():
        if name.startswith(("header", "footer")):
            lines.append(marked([((name.rstrip("0123456789"),), " ".join(reader.lines(part)))]))
    return "\n".join(filter(str.strip, lines))


class _Reader:
    def __init__(self, parts: dict[str, Element]) -> None:
        absent = Element("absent")
        self._numbering = Numbering(parts.get("numbering", absent))
        self._styles = {style.get(f"{W}styleId"): style for style in parts.get("styles", absent).findall(f"{W}style")}
        self._notes = {(kind, note.get(f"{W}id")): note for kind in _NOTES for note in parts.get(f"{kind}s", absent)}

    def lines(self, container: Element) -> Iterator[str]:
        """One for each paragraph, and for each row of a table."""
        for child in container:
            if child.tag == f"{W}p":
                yield self._paragraph(child)
            elif child.tag == f"{W}tr":
                cells = " | ".join(" ".join(self.lines(cell)) for cell in child.findall(f"{W}tc"))
                changes = tuple(f"row {word}" for tag, word in _CHANGES.items() if setting(child, f"trPr/{tag}"))
                yield marked([(changes, cells)])
            else:
                yield from self.lines(child)

    def _paragraph(self, paragraph: Element) -> str:
        list_id, depth = (self._styled(paragraph, f"pPr/numPr/{tag}", "pPr/pStyle") for tag in ("numId", "ilvl"))
        return f"{self._numbering.next_label(list_id, int(depth or 0))} {marked(self._runs(paragraph, ()))}".strip()

    def _runs(self, element: Element, marks: tuple[str, ...]) -> Iterator[Run]:
        for child in element:
            tag = child.tag.removeprefix(W)
            if tag in ("t", "delText"):
                yield marks, child.text or ""
            elif tag in _CHARACTERS:
                yield marks, _CHARACTERS[tag]
            elif (key := (tag.removesuffix("Reference"), child.get(f"{W}id"))) in self._notes:
                yield (key[0],), " ".join(self.lines(self._notes[key]))
            elif tag == "r":
                looks = (
                    w for look, w in _LOOKS.items() if self._styled(child, f"rPr/{look}", "rPr/rStyle") not in _OFF
                )
                yield from self._runs(child, (*marks, *looks))
            elif tag not in ("pPr", "rPr"):
                yield from self._runs(child, (*marks, _CHANGES[tag]) if tag in _CHANGES else marks)

    def _styled(self, element: Element, path: str, style_path: str) -> str | None:
        """The element's own setting, or else that of its style."""
        return setting(element, path) or setting(self._styles.get(setting(element, style_path)), path)
