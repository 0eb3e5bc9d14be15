"""The formats' own vocabulary. It excuses the names and settings of a document, and never what a person wrote."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")  # Of an identifier: "XMLHttpName" has three.
# A colour, a revision or a GUID; a date and time; and the tag of a font's subset.
_CODE = re.compile(
    r"(?<![^\W_])(?:(?=[a-f]*[0-9])[0-9a-f]{4,64}|(?:ff)?[a-f]{6}|f{3})(?![^\W_])"
    r"|(?<![^\W_])(?:D:)?[0-9][-0-9:T]{7,}Z?|(?-i:^[A-Z]{6}\+)",
    re.IGNORECASE,
)
_LIBREOFFICE = re.compile(
    r"LibreOffice/[0-9.]+\$(?:Linux|Windows|MacOSX)_\w+ LibreOffice_project/[0-9a-f]+(?:\$Build-[0-9]+)?"
)
_LONGEST_ABBREVIATION = 2


def beyond_markup(texts: Iterable[str]) -> list[str]:
    """The distinct ones that are not the format's own."""
    return [text for text in dict.fromkeys(texts) if not is_markup(text)]


@lru_cache(maxsize=2**14)
def is_markup(text: str) -> bool:
    """Words with spaces between them could be a name, so they count only as a whole listed value."""
    if is_standard_value(text):
        return True
    parts = _PART.findall(_CODE.sub(" ", text))
    if len(parts) > 1 and re.search(r"[^\W\d_]\s+[^\W\d_]", text):
        return False
    words = _listed("markup_words.txt")
    return all((len(part) <= _LONGEST_ABBREVIATION and part.isascii()) or part.lower() in words for part in parts)


def is_standard_value(text: str) -> bool:
    """Whether programs write this of their own accord, as they do a font's, a style's or their own name."""
    return without_numbers(text) in _listed("markup_values.txt") or bool(_LIBREOFFICE.fullmatch(text))


def without_numbers(text: str) -> str:
    return re.sub(r"(?<![0-9])[0-9]{1,5}(?:\.[0-9]{1,5})*(?![0-9])", "0", text.strip().lower())


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(files("leak_audit").joinpath("data", name).read_text("utf-8").splitlines())
