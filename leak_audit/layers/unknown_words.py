"""Finds any word outside the vocabulary, and any long number. This needs no knowledge of who is in the books."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from books.vocabulary import vocabulary
from leak_audit.layers.hit import Hit

_WORD = re.compile(r"[^\W\d_]+(?:'(?:t|m|re|ve|ll|d)\b)?")
_LONG_NUMBER = re.compile(r"\d(?:[ ().-]{0,2}\d){6,}")
_SPELLED_OUT = re.compile(r"\b[a-z](?:[ ._-]+[a-z]){3,}\b")


class UnknownWords:
    name = "vocabulary"

    def hits(self, text: str, raw: bool) -> Iterator[Hit]:
        if raw:
            return
        lower = unicodedata.normalize("NFKC", text).lower()
        rest = _allowed_in_context().sub(" ", lower)
        vouched = {word for phrase in _phrases().finditer(lower) for word in _WORD.findall(phrase[1])}
        words = {word for word in _WORD.findall(rest) if len(word) > 1 or not word.isascii()}
        if words - vocabulary().standalone - vouched:
            yield Hit("a word outside the vocabulary")
        if _SPELLED_OUT.search(lower) and not vouched:
            yield Hit("letters that spell a word one by one")
        if _LONG_NUMBER.search(lower):
            yield Hit("a number of seven or more digits")


@cache
def _phrases() -> re.Pattern[str]:
    """A look-ahead, so that phrases which share a word are all found."""
    phrases = (r"[\W_]+".join(phrase.split()) for phrase in sorted(vocabulary().phrases, reverse=True))
    return re.compile(rf"(?<![^\W_])(?=({'|'.join(phrases)})(?![^\W_]))")


@cache
def _allowed_in_context() -> re.Pattern[str]:
    months = "|".join(sorted(vocabulary().named_months))
    dated = rf"\b(?:{months})(?=\W+\d)|\d(?:st|nd|rd|th)?\W+(?:{months})\b"
    return re.compile(rf"{dated}|(?<=\d)(?:st|nd|rd|th)\b|'s\b")
