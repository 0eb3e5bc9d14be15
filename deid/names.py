"""Known names and references, found again in free text through case, accents, spacing and punctuation."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from books.vocabulary import vocabulary, words_of
from deid.pieces import pieces

# A longer name is found by its beginning. The rest of it is still subject to the vocabulary.
MAX_PIECES = 8


@dataclass(frozen=True)
class Names:
    keys: pl.DataFrame  # Each `key`, and the `token` that replaces it.
    parts: list[str]  # Everyday words that are part of somebody's name here, and so do not stay on their own.


def known_names(tokens: Mapping[str, str], references: Mapping[str, str]) -> Names:
    """Both arguments map an original to its token. Where two originals read alike, the earlier one wins."""
    known = vocabulary()
    short, parts = dict[str, str](), set[str]()
    for name, token in tokens.items():
        words = words_of(name)
        if len(words) <= 4 and not known.standalone.issuperset(words):
            parts.update(word for word in words if word in known.words)
        bare = name.split()
        while bare and known.legal_forms.issuperset(["".join(words_of(bare[-1]))]):
            bare.pop()
        if not known.is_generic(core := " ".join(bare[1:] if words[:1] == ["the"] else bare)):
            short.setdefault(core, token)

    originals = [*tokens.items(), *short.items(), *references.items()]
    frame = pl.DataFrame(originals, {"original": pl.String, "token": pl.String}, orient="row").with_row_index("text")
    keys = (
        pieces(frame["original"])
        .filter(pl.col("shape") != "end")
        .group_by("text", maintain_order=True)
        .agg(pl.col("key").head(MAX_PIECES).str.join(""))
        .join(frame, on="text", maintain_order="left")
        .filter(pl.col("key") != "")
        .unique("key", keep="first", maintain_order=True)
    )
    return Names(keys.select("key", "token"), sorted(parts))


def matches(frame: pl.DataFrame, keys: pl.DataFrame, column: str, separator: str) -> pl.DataFrame:
    """Every run of pieces whose `column`, joined by `separator`, is one of the keys.

    The result has a row for each `row` that a run covers, with the run's `start`, `length` and the key's other columns.
    """
    prefixes = keys.select(pl.col("key").str.head(1).unique())["key"].to_list()
    runs = frame.select(start=pl.int_range(pl.len()), key=column).filter(pl.col("key").str.head(1).is_in(prefixes))
    found = []
    for length in range(1, MAX_PIECES + 1):
        found.append(runs.join(keys, on="key").with_columns(length=pl.lit(length, pl.Int64)))
        following = pl.col("start") + length
        runs = runs.filter(following < frame.height)
        runs = runs.filter(pl.lit(frame["shape"]).gather(following) != "end").with_columns(
            key=pl.col("key") + separator + pl.lit(frame[column]).gather(following)
        )
    covered = pl.int_ranges("start", pl.col("start") + pl.col("length"))
    return pl.concat(found).with_columns(row=covered).explode("row").drop("key")
