"""What must not ship, taken afresh from the raw exports and never from the vault."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import polars as pl

from books.export import Export, SourceFile
from books.operator import Operator
from books.parties import named_parties
from books.vocabulary import vocabulary, words_of


def folded_words(text: str) -> list[str]:
    """Letters and digits, without case, accents or invisible characters."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.findall(r"[^\W_]+", text.casefold())


@dataclass
class Originals:
    """Each original with its words run together, so that spacing and punctuation make no difference."""

    names: set[str] = field(default_factory=set)
    others: set[str] = field(default_factory=set)  # References, and every unknown word in the exports' bytes.
    declared: set[tuple[str, ...]] = field(default_factory=set)  # The words of names that a person has listed.

    def declare(self, names: Iterable[str]) -> None:
        for words in map(folded_words, names):
            if _is_distinctive("".join(words)):
                self.declared.add(tuple(words))
                self.names.add("".join(words))

    def add_operator(self, operator: Operator, exports: Sequence[Export]) -> None:
        known = vocabulary()
        self.declare(operator.listed_names)
        for export in exports:
            parties = [name for name in named_parties(export.postings, operator.chart()) if not known.is_generic(name)]
            self.names.update(filter(_is_distinctive, map(_solid, parties)))
            for reference in export.postings["reference"].drop_nulls().unique():
                if sum(map(str.isdigit, reference)) >= 7 or not known.anywhere.issuperset(words_of(reference)):
                    self.others.update(solid for solid in [_solid(reference)] if len(solid) >= 4)
            for path in export.files:
                lines = pl.Series(SourceFile(path).text.split("\n"))
                words = lines.str.extract_all(r"[\p{L}\p{M}]{4,}").explode().drop_nulls().unique()
                self.others.update(_solid(word) for word in words if not known.anywhere.issuperset(words_of(word)))


def _solid(text: str) -> str:
    return "".join(folded_words(text))


def _is_distinctive(solid: str) -> bool:
    return len(solid) >= (7 if solid.isdigit() else 2)
