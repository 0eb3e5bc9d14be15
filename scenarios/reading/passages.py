"""Text as a person sees it, some of which may be struck out."""

from collections.abc import Sequence
from typing import NamedTuple

from scenarios.papers.office_spots import Stretch
from scenarios.papers.places import Illegible

_VOID = "\0"  # Stands for a letter that does not count.


class Piece(NamedTuple):
    text: str
    is_void: bool = False  # It is struck, deleted, hidden, or corrected by a footnote.


def whole(pieces: Sequence[Piece]) -> str:
    return cut(pieces, (0, sum(len(piece.text) for piece in pieces)))


def cut(pieces: Sequence[Piece], stretch: Stretch) -> str:
    """What stands in the stretch. All of it must count, and it must not be a part of a longer number."""
    start, end = stretch
    text = "".join(_VOID * len(piece.text) if piece.is_void else piece.text for piece in pieces)
    if end > len(text):
        raise Illegible("The text ends before a fact's place.")
    if _VOID in text[start:end]:
        raise Illegible("The value at a fact's place is struck out or superseded.")
    if any(text[edge - 1 : edge + 1].isdigit() for edge in (start, end) if 0 < edge < len(text)):
        raise Illegible("A number runs past the edge of a fact's place.")
    return text[start:end]
