"""Every part of an XLSX or DOCX file. No part, element or attribute is passed over for being unknown."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from lxml import etree

from leak_audit.extract.archives import read_zip
from leak_audit.extract.documents.cell_codes import in_formula, in_header, in_number_format
from leak_audit.extract.documents.markup import beyond_markup, is_markup, is_standard_value
from leak_audit.extract.piece import Member, Piece, Texts, Unreadable, run_on
from leak_audit.extract.text import xml_root

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # What a password turns a workbook into.
_LARGEST_KEPT = 2**20
_PARAGRAPHS = ("{*}p", "{*}si", "{*}is", "{*}text")
_RUN_TEXT = ("t", "delText", "instrText", "delInstrText")
_BREAKS = {"tab": " | ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FORMULAS = {"f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula"}
# Attributes that a person fills in. Even a word of the markup is somebody's there.
_WRITTEN = {"author", "initials", "userId", "descr", "title", "tooltip", "display", "displayName", "prompt", "error"}
_NAMED = {"sheet", "definedName", "tableColumn"}
_SETTING_HOLDERS = ("urn:schemas-microsoft-com:office:", "http://schemas.openxmlformats.org/drawingml/")
# A figure of nine digits or more before its point is no amount, and may be a phone or an account.
_FIGURE = re.compile(r"\s*-?[0-9]{1,8}(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?\s*")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def is_office_file(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and b"[Content_Types].xml" in data


def read_office_file(data: bytes) -> Iterator[Piece]:
    if data.startswith(_COMPOUND_FILE):
        raise Unreadable("an encrypted document cannot be scanned")
    for piece in read_zip(data):
        if isinstance(piece, Member) and piece.name.lower().endswith((".xml", ".rels", ".vml")):
            strings = _kept(piece.data) if len(piece.data) <= _LARGEST_KEPT else xml_strings(piece.data)
            yield Texts(list(strings), piece.place, "document")
        elif isinstance(piece, Texts) and piece.kind == "text":
            yield Texts(beyond_markup(piece.values), piece.place, "document")
        else:
            yield piece


def xml_strings(data: bytes) -> tuple[str, ...]:
    """All that a part says, in its order, and then any markup that is not the format's own."""
    root = xml_root(data)
    said = [line for paragraph in root.iter(*_PARAGRAPHS) for line in _in_paragraph(paragraph)]
    markup = [part for _, pair in etree.iterwalk(root, events=["start-ns"]) for part in pair]
    attributes: dict[tuple[str, str, str], None] = {}
    tags: dict[str, None] = {}
    for element in root.iter(etree.Element):
        tags[element.tag] = None
        attributes.update({(element.tag, *pair): None for pair in element.items()})
        if element.text and not _is_in_a_paragraph(element):
            said += _in_text(element.tag, element.text)
        said.append(element.tail or "")
    for tag, key, value in attributes:
        markup.append(local(key))
        said += _in_attribute(local(tag), local(key), value)
    for note in root.xpath("//comment() | //processing-instruction()"):
        said += [note.text or "", note.tail or ""]
        markup.append(getattr(note, "target", ""))
    found = [*map(_unescaped, said), *beyond_markup([*markup, *map(local, tags)])]
    return tuple(dict.fromkeys(filter(str.strip, found)))


_kept = lru_cache(maxsize=64)(xml_strings)  # Most files share their theme and styles.


def readings(paragraph: Any) -> tuple[str, str]:
    """Its runs joined: with tracked changes accepted, and with them rejected."""
    accepted, rejected = [], []
    for element in paragraph.iter(etree.Element):
        name = local(element.tag)
        if text := element.text if name in ("t", "delText") else _BREAKS.get(name):
            changes = {local(outer.tag) for outer in element.iterancestors("{*}ins", "{*}del")}
            accepted.append("" if "del" in changes else text)
            rejected.append("" if changes == {"ins"} else text)
    return "".join(accepted), "".join(rejected)


def _in_paragraph(paragraph: Any) -> list[str]:
    field_codes = "".join(code.text or "" for code in paragraph.iter("{*}instrText", "{*}delInstrText"))
    return [*(line for text in dict.fromkeys(readings(paragraph)) for line in run_on(text)), *in_formula(field_codes)]


def local(name: str) -> str:
    return name.rpartition("}")[2]


def _is_in_a_paragraph(element: Any) -> bool:
    return local(element.tag) in _RUN_TEXT and next(element.iterancestors(*_PARAGRAPHS), None) is not None


def _in_text(tag: str, text: str) -> list[str]:
    name = local(tag)
    if _FIGURE.fullmatch(text) or is_standard_value(text):
        return []
    if name in _FORMULAS:
        return in_formula(text)
    if name.endswith(("Header", "Footer")):
        return in_header(text)
    if name == "formatCode":
        return in_number_format(text)
    if name in ("lpstr", "Template"):  # The properties repeat the names of sheets, with those of their print areas.
        return [text.partition("!")[0], *beyond_markup([text.partition("!")[2]])]
    return beyond_markup([text]) if name == "language" or tag[1:].startswith(_SETTING_HOLDERS) else [text]


def _in_attribute(tag: str, key: str, value: str) -> list[str]:
    if key == "formatCode":
        return in_number_format(value)
    if key == "instr":
        return in_formula(value)
    if key in _WRITTEN or (key == "name" and tag in _NAMED):
        return [] if is_standard_value(value) else [value]
    if key == "style":
        return beyond_markup(re.split(r"[;:]", value))
    return [] if is_markup(value) else [value]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
