"""A reviewer's verdict on one item, and the rules that a reported leak becomes."""

import re
from dataclasses import dataclass

from leak_audit.known.inert import MARKS, TOKEN
from leak_audit.known.words import folded_words
from leak_audit.review.queue import Item

MAX_LEAK_CHARS = 1000


@dataclass(frozen=True)
class Verdict:
    item: Item
    is_leak: bool
    leak_text: str = ""  # The words that leak, where the reviewer has said which. Each phrase has a line.

    def fault(self) -> str | None:
        """Why `leak_text` cannot be taken, if it cannot."""
        if not self.is_leak:
            return "this is filled in, but the verdict is clear" if self.leak_text else None
        if len(self.leak_text) > MAX_LEAK_CHARS:
            return f"this is over the limit of {MAX_LEAK_CHARS:,} characters"
        if self.leak_text and not self.phrases():
            return "this holds no word, and a token is no leak"
        if self.item.picture:
            return None if self.leak_text else "a leak in a picture needs the words that leak"
        lines = self.leak_text.split("\n")
        return None if all(_solid(line) in _solid(self.item.text) for line in lines) else _NOT_THERE

    def phrases(self) -> list[str]:
        """What to deny from now on: the words that the reviewer named, or else all that came from the books."""
        theirs = _phrases(re.split(f"[{MARKS}]", self.item.rest)) or _phrases(TOKEN.split(self.item.text))
        if not self.leak_text:
            return theirs
        named = _phrases([part for line in self.leak_text.split("\n") for part in TOKEN.split(line)])
        # A phrase that takes in tieout's own words around the books' would match nothing in the books.
        return [part for text in named for part in [p for p in theirs if _is_part(p, text)] or [text]]


_NOT_THERE = "these words are not in the item's text"


def _phrases(parts: list[str]) -> list[str]:
    return [part.strip() for part in parts if folded_words(part)]


def _is_part(part: str, text: str) -> bool:
    return f" {' '.join(folded_words(part))} " in f" {' '.join(folded_words(text))} "


def _solid(text: str) -> str:
    return "".join(folded_words(text))
