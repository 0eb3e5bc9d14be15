"""The language that books are kept in."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import polars as pl

from books.export import Export
from books.tables import Language

_SAMPLE = 2_000  # texts of each kind
_FORMAT_WEIGHT = 3  # A national format counts for this many words.


def language_of(exports: Sequence[Export]) -> Language:
    """The one with the most distinct words in the accounts' names and the memos. English, if nothing says."""
    columns = [c for e in exports for c in (e.accounts["name"], e.postings["account"], e.postings["memo"])]
    texts = pl.concat(column.gather_every(len(column) // _SAMPLE + 1) for column in columns).drop_nulls()
    words = set(re.findall(r"[^\W\d_]+", " ".join(texts).lower()))
    suggested = {export.language for export in exports}
    return max(_words(), key=lambda code: len(words & _words()[code]) + _FORMAT_WEIGHT * (code in suggested))


@cache
def _words() -> dict[Language, set[str]]:
    lists = tomllib.loads(files("books").joinpath("data/languages.toml").read_text("utf-8"))
    return {code: set(words.split()) for code, words in lists.items()}  # type: ignore[misc]
