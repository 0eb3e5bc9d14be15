"""tieout's own fixed text, which is no leak however much it looks like one, and the shapes that carry no identity."""

import re
from functools import cached_property

from pydantic import BaseModel, ConfigDict

BARRIER = "\u2016"  # Stands where something inert was, so that the words on its two sides do not become a name.
TOKEN = re.compile(r"\b(?:OP|PARTY|REF|TEXT|TASK)_[0-9a-f]{16}\b")
_INERT = re.compile(
    r"""
      \b[A-Z][0-9]{5,6}\b                                             # a record's id
    | \b[0-9a-f]{64}\b                                                # a SHA-256
    | (?<![0-9.-])[0-9]{4}-[0-9]{2}-[0-9]{2}\.[0-9]{7}\b              # a voucher's key
    | (?<![0-9])(?<![0-9][-/.])(?:
        (?:19|20|21)[0-9]{2}(?:[-/.][0-9]{1,2}){1,2}                  # a date or a month
        | (?:[0-9]{1,2}[-/.]){1,2}(?:19|20|21)[0-9]{2}
        | (?:[0-9]{1,3}(?:[.,][0-9]{3})+|[0-9]{1,6})[.,][0-9]{2}      # an amount
        | (?<=[$€£¥₹])(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,6})
      )(?![-/.]?[0-9]|st|nd|rd|th)
    | ^[1-9]0+$                                                       # a round threshold
    """,
    re.VERBOSE,
)
_SLOT = re.compile(r"\{\{.*?\}\}")


def mask(text: str) -> str:
    return _INERT.sub(BARRIER, TOKEN.sub(BARRIER, text))


class FixedText(BaseModel):
    model_config = ConfigDict(frozen=True)

    strings: frozenset[str] = frozenset()  # Whole values: column names, keys, enumerations and file names.
    lines: frozenset[str] = frozenset()  # Lines of templates, with {{ slots }}.
    files: frozenset[str] = frozenset()  # SHA-256 of files that are delivered as they are.

    def __or__(self, other: "FixedText") -> "FixedText":
        return FixedText(
            strings=self.strings | other.strings, lines=self.lines | other.lines, files=self.files | other.files
        )

    def variable_parts(self, text: str) -> list[str]:
        """What is left to scan: nothing of a fixed string and its tokens, a template line's slots, or all of it."""
        if TOKEN.sub("", text).strip() in self.strings or text in self.lines:
            return []
        filled = self._templates.fullmatch(text)
        return [part for part in (filled.groups() if filled else [text]) if part and part not in self.strings]

    @cached_property
    def _templates(self) -> re.Pattern[str]:
        """The line with the most fixed text is tried first."""
        parts = [_SLOT.split(line) for line in sorted(self.lines) if _SLOT.search(line)]
        parts.sort(key=lambda literals: -sum(map(len, literals)))
        return re.compile("|".join("(.{1,200}?)".join(map(re.escape, literals)) for literals in parts))
