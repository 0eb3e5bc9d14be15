"""Rewrites free text: known names become their tokens, allowed pieces stay, and all else becomes a stable token."""

import polars as pl

from deid.names import Names, matches
from deid.pieces import pieces
from deid.tokens import Vault
from deid.verdicts import IN_A_NAME, IN_A_NUMBER, before, with_verdicts


def rewrite(texts: pl.Series, names: Names, vault: Vault, years: range, *, accounts: bool = False) -> pl.Series:
    """`years` are those that the books span. In `accounts`, a short leading number is the account's code, and stays."""
    distinct = texts.drop_nulls().unique(maintain_order=True)
    if distinct.is_empty():
        return texts
    frame = _with_known_names(pieces(distinct), names)
    frame = with_verdicts(frame, names.parts, years, accounts)
    return texts.replace(distinct, _render(frame, vault)).replace("", None)


def _with_known_names(frame: pl.DataFrame, names: Names) -> pl.DataFrame:
    """Adds the `token` of the longest known name that covers each piece, and where that `mention` starts."""
    longest = (
        matches(frame, names.keys, "key", "")
        .sort("length", "start", descending=[True, False])
        .unique("row", keep="first")
        .select("row", "token", mention="start")
    )
    return frame.with_columns(row=pl.int_range(pl.len())).join(longest, on="row", how="left", maintain_order="left")


def _render(frame: pl.DataFrame, vault: Vault) -> pl.Series:
    """Neighbouring denied pieces become one token, which hides how many words a name has."""
    denied = pl.col("denied")
    continues = (denied & before(denied, f"{IN_A_NAME}|{IN_A_NUMBER}")) | (
        pl.col("mention") == pl.col("mention").shift(1)
    ).fill_null(False)
    runs = (
        frame.with_columns(run=(~continues).cum_sum())
        .group_by("run", maintain_order=True)
        .agg(pl.first("text", "gap", "piece", "token", "denied"), pl.col("key").str.join(" "))
    )
    has_digit = pl.col("key").str.contains(r"\p{N}")
    unknown = runs.select(
        reference=pl.when(denied & has_digit).then("key"), words=pl.when(denied & ~has_digit).then("key")
    )
    token = pl.coalesce("token", vault.tokens("REF", unknown["reference"]), vault.tokens("TEXT", unknown["words"]))
    runs = runs.with_columns(token=token)

    # A token touches no letter or digit, no two pieces make an address, and no text starts as a formula does.
    tokenised = pl.col("token").is_not_null()
    touches = (tokenised | (tokenised.shift(1) & ~pl.col("piece").str.starts_with("'"))) & (pl.col("gap") == "")
    gap = (
        pl.when(touches).then(pl.lit(" ")).otherwise(pl.col("gap").str.replace(r"\.$", ". ").str.replace_all(":+", ":"))
    )
    return (
        runs.select("text", out=gap + pl.coalesce("token", "piece"))
        .group_by("text", maintain_order=True)
        .agg(pl.col("out").str.join(""))["out"]
        .str.replace_all(" +", " ")
        .str.replace(r"^[-+= ]+", "")
        .str.strip_chars()
    )
