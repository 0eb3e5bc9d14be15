"""Finds known names and approved phrases among the pieces of a text."""

from collections.abc import Iterator

import polars as pl

from books.vocabulary import Vocabulary
from deid.text.context import PiecesInOrder
from deid.text.names import NOBODY, Names
from deid.tokens import Vault

# A longer name is found by its beginning, and the rest of it is still subject to the vocabulary.
MAX_PIECES = 12
_GLUED_LETTERS = 5  # A shorter name turns up inside other words by chance.
_UNMISTAKABLE_LETTERS = 10
_WEB = ("", "com", "org", "net", "io", "couk", "de", "fr", "nl", "se", "no", "eu")
_LAST_CHARACTER = "\U0010ffff"
_key = pl.col("key")


def with_mentions(frame: pl.DataFrame, names: Names) -> pl.DataFrame:
    """Adds the `token` of the longest known name that covers each piece, and where that `mention` starts."""
    keys = names.keys
    owners = keys["token"].rle_id()
    naming = (~(frame["term"] | frame["grammar"])).cum_sum()
    naming_before = naming.shift(1, fill_value=0)
    first, last, end = pl.col("first"), pl.col("last"), pl.col("start") + pl.col("length") - 1
    found = []
    for runs in _runs(frame, keys["key"], "key", ""):
        whole = _key == pl.lit(keys["key"]).gather(first)
        # Cut short, "Office Supplies Direct" is only a kind of spending, and "Quillon P" may be either of two firms.
        only_terms = pl.lit(naming).gather(end) == pl.lit(naming_before).gather("start")
        cut = (_key.str.len_chars() >= pl.lit(keys["cut"]).gather(first)) & ~only_terms
        sole = whole | (pl.lit(owners).gather(first) == pl.lit(owners).gather(last))
        token = pl.when(sole).then(pl.lit(keys["token"]).gather(first)).otherwise(pl.lit(NOBODY))
        found.append(runs.filter(whole | cut).select("start", "length", token=token, whole=whole))
    # A word that only begins as a name does, such as "a" after "Quillon", is not taken from the sentence.
    ends_in_grammar = pl.lit(frame["grammar"]).gather(end)
    longest = (
        _rows(pl.concat(found).filter(pl.col("whole") | ~ends_in_grammar))
        .sort("length", "start", descending=[True, False])
        .unique("row", keep="first")
    )
    empty = pl.repeat(None, frame.height, dtype=pl.String, eager=True)
    frame = frame.with_columns(
        token=empty.scatter(longest["row"], longest["token"]).fill_null(frame["glued"]),
        mention=empty.clear(frame.height).cast(pl.Int64).scatter(longest["row"], longest["start"]),
    )
    return _with_legal_forms(frame)


def _with_legal_forms(frame: pl.DataFrame) -> pl.DataFrame:
    """A legal form beside a party's name is part of the mention, also if the party is listed without it."""
    p = PiecesInOrder(frame)
    party = p["mention"].is_not_null() & p["token"].str.contains("^(PARTY|OP)_").fill_null(False)
    form = p["legal_form"] & ~p["listed"] & p["token"].is_null()
    follows, leads = form & p.before(party, "in_clause"), form & p["leading_form"] & p.after(party, "in_clause")
    both = pl.col("token", "mention")
    return frame.with_columns(pl.when(leads).then(both.shift(-1)).when(follows).then(both.shift(1)).otherwise(both))


def phrase_rows(frame: pl.DataFrame, known: Vocabulary) -> pl.DataFrame:
    """Each `row` that an approved phrase covers, with the phrase's `start` and `length`."""
    phrases = pl.Series(sorted(known.phrases), dtype=pl.String)
    runs = pl.concat(_runs(frame, phrases, "lower", " "))
    return _rows(runs.filter(_key == pl.lit(phrases).gather("first")).select("start", "length"))


def glued_tokens(distinct: pl.DataFrame, names: Names, known: Vocabulary, vault: Vault) -> pl.Series:
    """For pieces such as "PaidQuillon", "1023QUILLON" or "quillon.com": the name's token, and that of any number."""
    parties = names.keys.filter(pl.col("token").str.contains("^(PARTY|OP)_"), _key.str.len_chars() >= _GLUED_LETTERS)
    parties = parties.sort(_key.str.len_chars(), descending=True, maintain_order=True)
    unknown = (
        pl.col("shape").is_in(["word", "code", "address"]) & ~pl.col("listed") & ~pl.col("piece").str.contains("@")
    )
    candidates = distinct.with_row_index("row").filter(unknown, _key.str.len_chars() > _GLUED_LETTERS)
    tokens = pl.repeat(None, distinct.height, dtype=pl.String, eager=True)
    if candidates.is_empty() or parties.is_empty():
        return tokens
    name, rest = pl.col("name"), pl.col("rest")
    letters = rest.str.replace_all(r"^(https?)?(www)?|\p{N}", "")
    found = (
        candidates.select(
            "row", "key", name=_key.str.extract_many(parties["key"].implode(), leftmost=True).list.first()
        )
        .filter(name.is_not_null(), name != _key)
        .with_columns(rest=_key.str.replace(name, "", literal=True))
        # "Martinez" is not Martin with something added.
        .filter(
            letters.is_in([*_WEB, *known.legal_forms, *(word for word in known.standalone if len(word) > 2)])
            | (name.str.len_chars() >= _UNMISTAKABLE_LETTERS)
        )
        .join(parties, left_on="name", right_on="key", maintain_order="left")
    )
    numbers = vault.tokens("REF", found.select(pl.when(rest.str.contains(r"\p{N}")).then(rest)).to_series())
    both = found.select(pl.concat_str("token", numbers, separator=" ", ignore_nulls=True)).to_series()
    return tokens.scatter(found["row"], both)


def _runs(frame: pl.DataFrame, keys: pl.Series, column: str, separator: str) -> Iterator[pl.DataFrame]:
    """By length, the runs of pieces whose joined `column` begins some of the sorted keys, from `first` to `last`."""
    runs = frame.select(start=pl.int_range(pl.len()), key=column).filter(~frame["end"])
    for length in range(1, MAX_PIECES + 1):
        begun = runs.select(_key.unique())
        begun = begun.with_columns(first=keys.search_sorted(begun["key"]).cast(pl.Int64))
        begun = begun.filter(pl.col("first") < keys.len()).filter(pl.lit(keys).gather("first").str.starts_with(_key))
        begun = begun.with_columns(last=keys.search_sorted(begun["key"] + _LAST_CHARACTER).cast(pl.Int64) - 1)
        runs = runs.join(begun, on="key", maintain_order="left")
        yield runs.with_columns(length=pl.lit(length, pl.Int64))
        following = pl.col("start") + length
        runs = runs.filter(~pl.lit(frame["end"]).gather(following))
        runs = runs.select("start", key=_key + separator + pl.lit(frame[column]).gather(following))
        if runs.is_empty():
            return


def _rows(runs: pl.DataFrame) -> pl.DataFrame:
    return runs.with_columns(row=pl.int_ranges("start", pl.col("start") + pl.col("length"))).explode("row").drop_nulls()
