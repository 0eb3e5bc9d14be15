"""Cuts text into the pieces that are kept or replaced one at a time."""

import polars as pl

_ALNUM = r"[\p{L}\p{M}\p{N}]"
_PIECE = "|".join(
    [
        r"[a-zA-Z][a-zA-Z0-9+.-]*://\S+",  # a URL
        rf"(?:{_ALNUM}[\w.+-]*)?@{_ALNUM}(?:[\w.-]*\w)?",  # an email address or a handle
        rf"{_ALNUM}[\w-]*(?:\.[\w-]+)*\.\p{{L}}{{2,}}\b(?:/\S*)?",  # a domain or a file name
        rf"[$€£¥₹]?(?:\p{{L}}+[-/_#]?)?\p{{N}}{_ALNUM}*(?:[-/_.:]{_ALNUM}+|,[0-9]{{2,3}}\b)*",  # anything with a digit
        r"[\p{L}\p{M}]+(?i:'(?:t|m|re|ve|ll|d)\b)?",  # a word
        r"(?i:'s\b)",
    ]
)
_AMOUNT = (  # It has two decimals or a currency sign, and is too short to be a phone or an account number.
    r"^[$€£¥₹]?(?:[0-9]{1,6}|[0-9]{1,3}(?:[.,][0-9]{3}){1,2})[.,][0-9]{2}$"
    r"|^[$€£¥₹](?:[0-9]{1,6}|[0-9]{1,3}(?:,[0-9]{3}){1,2})$"
)
_DAY, _MONTH, _YEAR = "(?:0?[1-9]|[12][0-9]|3[01])", "(?:0?[1-9]|1[0-2])", "(?:19|20|21)[0-9]{2}"
_DATE = rf"^(?:{_YEAR}[-/.]{_MONTH}(?:[-/.]{_DAY})?|(?:{_DAY}[-/.]{_DAY}|{_MONTH})[-/.]{_YEAR})$"


def pieces(texts: pl.Series) -> pl.DataFrame:
    """One row for each piece of each text, in order.

    `text` is the text's index, `gap` the punctuation before the piece, and `key` the piece without case, accents or
    punctuation. Each text ends with an empty piece, which carries its last gap. `shape` is amount, date, number, code
    (anything else with a digit, a dot or an @), word, possessive or end.
    """
    clean = (
        pl.col("raw")
        .str.replace_all(r"[\p{Cf}\p{Default_Ignorable_Code_Point}]", "")
        .str.normalize("NFKC")
        .str.replace_all(r"[\u2018\u2019\u02bc`]", "'")
        .str.replace_all(r"\p{Pd}", "-")
        .str.replace_all(r"[\p{Cc}\s]", " ")
    )
    # Control characters are gone by now, so two of them can mark where each piece starts and ends.
    marked = clean.str.replace_all(_PIECE, "\x01${0}\x02") + "\x01"
    parts = pl.col("raw").str.split_exact("\x01", 1)
    frame = (
        texts.to_frame("raw")
        .with_row_index("text")
        .with_columns(marked.str.split("\x02"))
        .explode("raw")
        .select("text", gap=parts.struct[0], piece=parts.struct[1])
    )

    piece = pl.col("piece")
    shape = (
        pl.when(piece == "")
        .then(pl.lit("end"))
        .when(piece.str.contains(_AMOUNT))
        .then(pl.lit("amount"))
        .when(piece.str.contains(_DATE))
        .then(pl.lit("date"))
        .when(piece.str.contains(r"^[0-9]+$"))
        .then(pl.lit("number"))
        .when(piece.str.contains(r"[\p{N}.@:]"))
        .then(pl.lit("code"))
        .when(piece.str.starts_with("'"))
        .then(pl.lit("possessive"))
        .otherwise(pl.lit("word"))
    )
    folded = piece.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")
    described = frame.select(piece.unique()).with_columns(shape=shape, lower=piece.str.to_lowercase())
    # An amount keeps its marks, or 10.01 would be taken for the reference 1001.
    described = described.with_columns(key=pl.when(shape="amount").then(piece).otherwise(folded))
    return frame.join(described, on="piece", how="left", maintain_order="left").with_columns(
        pl.col("gap").str.replace_all(r"""[^-.,:;()/&+%'"?!#*=$€£ ]""", " ")
    )
